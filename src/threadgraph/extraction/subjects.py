"""Where a clause's subject ends and its verb begins."""

from typing import NamedTuple

from threadgraph.extraction import vocabulary
from threadgraph.extraction.noun_phrases import (
    OF,
    Phrase,
    noun_phrase,
    noun_phrase_list,
    with_restriction,
)
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens
from threadgraph.extraction.verb_groups import VerbGroup, verb_group

_ATTACHED = OF | {"for", "in", "on", "at", "from", "to", "with", "under", "behind", "by", "against"}
_OBJECT_STARTS = (Tag.DETERMINER, Tag.NAME, Tag.NOUN, Tag.NUMBER, Tag.ADJECTIVE, Tag.VERB)
_LONGEST_SUBJECT = 16
_CERTAIN = 9


class Opening(NamedTuple):
    """A clause up to and including its verb."""

    subjects: list[Phrase]
    verb: VerbGroup
    aside: Tokens | None = None
    """What stands between commas after the subject."""


def clause_opening(tokens: Tokens, start: int) -> Opening | None:
    if tokens.at(start).tag is Tag.PRONOUN:
        verb = verb_group(tokens, start + 1 + (tokens.at(start + 1).word in ("all", "both")))
        pronoun = Phrase(tokens.between(start, start + 1), tokens[start], start + 1)
        return Opening([pronoun], verb) if verb else None
    if tokens.at(start).word == "neither":
        return _denied_opening(tokens, start)
    return (
        _plain_opening(tokens, start)
        or _interrupted_opening(tokens, start)
        or _restricted_opening(tokens, start)
    )


def verb_likelihood(tokens: Tokens, verb: VerbGroup) -> int:
    """How sure it is that this is a verb, 0 for not at all: most verbs here are nouns too."""
    token, following = verb.verb, tokens.at(verb.end)
    if verb.auxiliaries or verb.negation or token.tag is Tag.AUXILIARY:
        return _CERTAIN
    is_known = verb.lemma in vocabulary.TECHNICAL_VERBS
    is_completed = f"{verb.lemma} {following.word}" in vocabulary.PREPOSITIONAL_VERBS
    has_object = following.tag in (*_OBJECT_STARTS, Tag.PRONOUN) or following.word == "only"
    if verb.is_past:
        # Without an object it may be a participle: 'tests added in March'.
        is_plain_past = Form.PARTICIPLE not in token.form
        return (
            1 + (following.tag is Tag.DETERMINER) if has_object else is_completed or is_plain_past
        )
    if not (has_object or is_completed):
        is_amount = tokens.words(verb.end, 2) in ("up to", "at least", "at most")
        is_amount = (
            is_amount
            or tokens.words(verb.end, 1) == "and"
            and bool(tokens.at(verb.end + 1).form & token.form)
        )
        is_verb = token.tag is Tag.VERB and token.form is Form.THIRD_PERSON
        return int(is_verb or (is_known and (is_amount or following.tag is Tag.ADVERB)))
    if verb.lemma in vocabulary.SURE_VERBS:
        return 5
    score = 2 * is_known + (token.tag is Tag.VERB) + (following.tag is Tag.DETERMINER)
    if token.is_jargon:
        return int(following.tag in (Tag.DETERMINER, Tag.NAME))
    return max(0, score + 2 * is_completed - (token.form is not Form.THIRD_PERSON and is_known))


def _plain_opening(tokens: Tokens, start: int) -> Opening | None:
    best, best_score = None, 0
    for index in range(start + 1, min(len(tokens), start + _LONGEST_SUBJECT)):
        token = tokens[index]
        if token.tag in (Tag.SUBORDINATOR, Tag.PRONOUN):
            break
        if not token.form and token.tag not in (Tag.AUXILIARY, Tag.ADVERB) and token.word != "no":
            continue
        verb = verb_group(tokens, index)
        score = verb_likelihood(tokens, verb) if verb else 0
        if verb and score > best_score:
            subjects = _subjects(tokens.between(0, index), start)
            if subjects and _agrees(subjects, verb):
                best, best_score = Opening(subjects, verb), score
        # Past a likely verb, only the very next words can still turn it into a noun.
        if token.tag is Tag.AUXILIARY or (
            best and tokens.at(index + 1).tag not in _OBJECT_STARTS[1:]
        ):
            is_next_auxiliary = tokens.at(index + 1).tag in (Tag.AUXILIARY, Tag.ADVERB)
            if token.tag is Tag.AUXILIARY or (best_score > 1 and not is_next_auxiliary):
                break
        if best and best_score > 1 and tokens.at(index + 1).tag is Tag.NAME:
            break
    return best


def _interrupted_opening(tokens: Tokens, start: int) -> Opening | None:
    """'The exporter, which runs nightly, produces' and 'Vault, our secret store, holds'."""
    subject = noun_phrase(tokens, start, _ATTACHED)
    if subject is None or tokens.at(subject.end).word != ",":
        return None
    commas = (i for i in range(subject.end + 2, len(tokens)) if tokens[i].word == ",")
    close = next(commas, 0)
    verb = verb_group(tokens, close + 1) if close else None
    if verb and verb_likelihood(tokens, verb) and _agrees([subject], verb):
        return Opening([subject], verb, tokens.between(subject.end + 1, close))
    return None


def _restricted_opening(tokens: Tokens, start: int) -> Opening | None:
    """'The job that rotates keys runs' and 'Images built by CI are'."""
    if tokens.at(start).tag is Tag.VERB:
        return None
    for index in range(start + 3, min(len(tokens), start + _LONGEST_SUBJECT)):
        verb = (
            verb_group(tokens, index)
            if tokens[index].form or tokens[index].tag is Tag.AUXILIARY
            else None
        )
        if verb and verb_likelihood(tokens, verb) > 2:
            before = tokens.between(0, index)
            core = noun_phrase(before, start)
            subject = with_restriction(before, core) if core else None
            if subject and subject.end == index and _agrees([subject], verb):
                return Opening([subject], verb)
    return None


def _denied_opening(tokens: Tokens, start: int) -> Opening | None:
    """'Neither A nor B supports' denies it of each."""
    nor = next((i for i in range(start, len(tokens)) if tokens[i].word == "nor"), None)
    first = noun_phrase(tokens, start + 1)
    second = _plain_opening(tokens, nor + 1) if first and first.end == nor else None
    if first and second and not second.verb.negation:
        return Opening([first, *second.subjects], second.verb._replace(negation="not"))
    return None


def _subjects(tokens: Tokens, start: int) -> list[Phrase]:
    if tokens[-1].word in ("both", "all", "each", "itself", "himself"):
        tokens = tokens.between(0, -1)
    found = noun_phrase_list(tokens, start, _ATTACHED)
    if not found or found[-1].end != len(tokens):
        return []
    if len(found) > 1 and any(token.word in ("or", "nor") for token in tokens[start:]):
        return []
    if len(found) == 1:
        return found
    if any(token.tag is Tag.PREPOSITION for token in found[0].tokens):
        return [Phrase(tokens.between(start), found[0].head, len(tokens))]
    last = found[-1]
    if (
        last.head.plural
        and len(last.tokens) > 1
        and not last.determiner
        and not found[0].head.plural
    ):
        # 'The read and write paths' share their noun.
        return [Phrase(tokens.between(start), last.head, len(tokens))]
    return found


def _agrees(subjects: list[Phrase], verb: VerbGroup) -> bool:
    first, head = subjects[0].tokens[0], subjects[0].head
    is_certain = bool(verb.auxiliaries) or verb.verb.tag is Tag.AUXILIARY
    # 'Check the cache is warm' and 'Added retry logs' open with a verb, not with a subject.
    if first.tag is Tag.VERB and first.form is not Form.GERUND and len(subjects[0].tokens) > 1:
        if subjects[0].tokens[1].tag is Tag.NAME or (
            first.form is not Form.BASE and not is_certain
        ):
            return False
    if is_certain or verb.is_past:
        return True
    if verb.verb.form is Form.THIRD_PERSON:
        return len(subjects) == 1 and not (head.plural and first.word in vocabulary.ARTICLES)
    is_plural_name = head.tag is Tag.NAME and verb.lemma in vocabulary.SURE_VERBS
    return len(subjects) > 1 or head.plural or (is_plural_name and head.text.endswith("s"))
