"""Whether the words after an object can be left out without changing what is claimed."""

from threadgraph.facts.extraction import vocabulary
from threadgraph.facts.extraction.noun_phrases import (
    OF,
    Phrase,
    noun_phrase,
    starts_idiom,
    starts_infinitive,
    time_phrase_end,
)
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.verb_groups import VerbGroup
from threadgraph.facts.extraction.vocabulary import FREQUENCIES, PARTICLES, words

_CONTRASTS = frozenset({"instead of", "rather than", ", not", "and not"})
_TRAILING_CLAUSES = words("using including following plus via since every where")
_HARMLESS_AFTER_DENIAL = words("anymore yet either now today")
# With these, the object alone is not what is said: 'makes X slow', 'gets X to run'.
_LIGHT_VERBS = words("make get do give help leave turn know see find")


def rejected_alternative(tokens: Tokens, index: int, link: str) -> Phrase | None:
    """The B of 'A instead of B' or 'on A, not on B'."""
    start = _contrast_end(tokens, index)
    if not start:
        return None
    start += bool(link) and tokens.at(start).word == link
    rejected = noun_phrase(tokens, start)
    if rejected is None or tokens[start].form is Form.GERUND:
        return None
    return rejected if rejected.end == len(tokens) or tokens[rejected.end].word == "," else None


def may_stop_at(tokens: Tokens, index: int, verb: VerbGroup, last: Phrase) -> bool:
    """A denial holds only with all of its qualifiers: 'does not use X for Y'."""
    if _contrast_end(tokens, index):
        return not verb.negation
    if verb.negation in ("", "no longer"):
        index = time_phrase_end(tokens, index) or index
    if verb.negation == "no longer" and tokens.at(index).word == "since":
        return True
    while tokens.at(index).tag is Tag.ADVERB or tokens.at(index).word in FREQUENCIES:
        word = tokens[index].word
        if word in PARTICLES or word in ("only", "not"):
            return False
        if verb.negation and word not in _HARMLESS_AFTER_DENIAL:
            return False
        index += 1
    if index == len(tokens) or tokens[index].word in (",", "and") or starts_idiom(tokens, index):
        return True
    has_direct_object = not verb.is_passive and tokens.at(verb.end).tag is not Tag.PREPOSITION
    is_light = verb.lemma in _LIGHT_VERBS and has_direct_object
    is_linked = tokens[index].tag is Tag.PREPOSITION and not starts_infinitive(tokens, index)
    if verb.negation or (is_light and not (is_linked and last.determiner)):
        return tokens.words(index, 2) == "any more"
    return _is_optional(tokens, index, verb, last)


def _is_optional(tokens: Tokens, index: int, verb: VerbGroup, last: Phrase) -> bool:
    token, following = tokens[index], tokens.at(index + 1)
    if starts_infinitive(tokens, index):
        if verb.is_passive:
            return True
        if verb.lemma in vocabulary.RELATION_VERBS:
            return verb.lemma not in vocabulary.CONTROL_VERBS or last.is_named
        return verb.lemma not in vocabulary.CONTROL_VERBS | vocabulary.LINKING_VERBS
    if token.word in _TRAILING_CLAUSES:
        return True
    if token.tag is Tag.PREPOSITION:
        if token.word in OF | PARTICLES | {"than"} or (
            token.word == "between" and not verb.is_event
        ):
            return False
        has_object = noun_phrase(tokens, index + 1) or following.form is Form.GERUND
        is_relative = following.word == "which" and last.determiner in ("a", "an")
        return last.is_named or bool(has_object) or is_relative or verb.is_event
    # 'drops jobs that fail' does not say 'drops jobs'; 'is a proxy that ...' is still a proxy.
    is_participle = Form.PARTICIPLE in token.form and (
        following.tag is Tag.PREPOSITION or token.word in ("called", "named")
    )
    is_relative = is_participle or token.word in ("that", "which", "who")
    is_relative |= token.tag is Tag.PRONOUN and token.word not in ("it", "them")
    is_relative |= token.form is Form.GERUND or token.word == "where"
    # A claim about a particular thing, as in any event, holds without what narrows it.
    is_definite = last.determiner == "the" and len(last.tokens) > 2 and not last.head.plural
    is_particular = last.determiner in ("a", "an") or last.is_proper or verb.is_event
    return is_relative and (is_particular or (is_definite and verb.lemma != "be"))


def _contrast_end(tokens: Tokens, index: int) -> int:
    index += tokens.words(index, 2) in (", instead", ", rather")
    return index + 2 if tokens.words(index, 2) in _CONTRASTS else 0
