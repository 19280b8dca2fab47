"""Where a clause's subject ends and its verb begins."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from threadgraph.facts.extraction import vocabulary
from threadgraph.facts.extraction.noun_phrases import (
    OF,
    Phrase,
    noun_phrase,
    noun_phrase_list,
    starts_idiom,
    with_restriction,
)
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.verb_groups import VerbGroup, verb_group

_ATTACHED = OF | vocabulary.words(
    """for in on at from to with under behind by against about between across over inside within
    near around aboard among during without like throughout along outside"""
)
_OBJECT_STARTS = (Tag.DETERMINER, Tag.NAME, Tag.NOUN, Tag.NUMBER, Tag.ADJECTIVE, Tag.VERB)
_MAY_PRECEDE_VERB = (Tag.NOUN, Tag.NUMBER, Tag.ADJECTIVE, Tag.VERB, Tag.AUXILIARY, Tag.ADVERB)
_EMPHATIC = vocabulary.words("both all each itself himself herself themselves")
_LONGEST_SUBJECT = 16
_MOST_COMMAS = 3
_CLAUSE_ENDS = vocabulary.words(", and that which who where to")
_FINITE = Form.THIRD_PERSON | Form.PAST
_LIKELY = 3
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
        or _narrated_opening(tokens, start)
        or _elaborate_opening(tokens, start)
    )


def verb_likelihood(tokens: Tokens, verb: VerbGroup) -> int:
    """How sure it is that this is a verb, 0 for not at all: most verbs here are nouns too."""
    token, following = verb.verb, tokens.at(verb.end)
    if verb.auxiliaries or verb.negation or token.tag is Tag.AUXILIARY:
        return _CERTAIN
    if token.is_jargon:
        return int(following.tag in (Tag.DETERMINER, Tag.NAME))
    is_known, is_tagged = verb.lemma in vocabulary.TECHNICAL_VERBS, token.tag is Tag.VERB
    is_completed = f"{verb.lemma} {following.word}" in vocabulary.PREPOSITIONAL_VERBS
    has_determiner = following.tag is Tag.DETERMINER
    has_object = following.tag in (*_OBJECT_STARTS, Tag.PRONOUN) or noun_phrase(tokens, verb.end)
    if verb.is_past:
        # Without an object it may be a participle: 'tests added in March'.
        is_paired = following.word == "and" and Form.PAST in tokens.at(verb.end + 1).form
        is_paired &= tokens.at(verb.end + 2).tag in (Tag.DETERMINER, Tag.NAME)
        is_finite = is_completed or is_paired or Form.PARTICIPLE not in token.form
        return 1 + has_determiner if has_object else int(is_finite)
    if not (has_object or is_completed):
        is_paired = following.word == "and" and bool(token.form & tokens.at(verb.end + 1).form)
        is_modified = is_known and (following.tag is Tag.ADVERB or is_paired)
        is_linked = following.tag is Tag.PREPOSITION and tokens.at(verb.end - 2).plural
        is_finite = token.form is Form.THIRD_PERSON or (is_linked and following.word not in OF)
        return int(is_modified or (is_tagged and is_finite))
    if verb.lemma in vocabulary.SURE_VERBS:
        return _LIKELY + 2
    # In 'stores build outputs', the base form is the one more likely to be a noun.
    is_base = is_known and token.form is not Form.THIRD_PERSON
    strong, weak = sum([is_known, is_completed]), sum([is_tagged, has_determiner])
    return 2 * strong + weak - is_base


def _plain_opening(tokens: Tokens, start: int) -> Opening | None:
    """Tries each word as the verb, and keeps the likeliest that has a whole subject before it."""
    best, best_score = None, 0
    for index, verb in _verb_candidates(tokens, start):
        token, following = tokens[index], tokens.at(index + 1)
        if token.tag in (Tag.SUBORDINATOR, Tag.PRONOUN) and token.word not in _EMPHATIC:
            break
        if verb:
            score = verb_likelihood(tokens, verb) or _follows_article(tokens, start, verb)
            subjects = _subjects(tokens.between(0, index), start) if score > best_score else []
            if subjects and _agrees(subjects, verb):
                best, best_score = Opening(subjects, verb), score
        # Past a likely verb, only the common words right after it can still make it a noun.
        is_settled = best_score > 1 and following.tag not in _MAY_PRECEDE_VERB
        if is_settled or token.tag is Tag.AUXILIARY:
            break
    return best


def _verb_candidates(tokens: Tokens, start: int) -> Iterator[tuple[int, VerbGroup | None]]:
    for index in range(start + 1, min(len(tokens), start + _LONGEST_SUBJECT)):
        token = tokens[index]
        may_open = token.form or token.tag in (Tag.AUXILIARY, Tag.ADVERB) or token.word == "no"
        yield index, verb_group(tokens, index) if may_open else None


def _follows_article(tokens: Tokens, start: int, verb: VerbGroup) -> bool:
    """Titles and other fragments seldom open with an article, so a doubtful verb will do."""
    token, following = verb.verb, tokens.at(verb.end)
    if tokens[start].word not in vocabulary.ARTICLES or token.is_jargon:
        return False
    is_linked = following.tag in (Tag.PREPOSITION, Tag.ADVERB) and following.word not in OF
    is_finite = token.form is Form.THIRD_PERSON or (
        token.form is Form.BASE and tokens[verb.end - 2].plural
    )
    return is_finite and (following.tag in _OBJECT_STARTS or is_linked)


def _interrupted_opening(tokens: Tokens, start: int) -> Opening | None:
    """Reads 'The mixer, which needs root, uses' and 'Vault, our secret store, holds'."""
    subject = noun_phrase(tokens, start, _ATTACHED)
    if subject is None or tokens.at(subject.end).word != ",":
        return None
    commas = [i for i in range(subject.end + 2, len(tokens)) if tokens[i].word == ","]
    for close in commas[:_MOST_COMMAS]:
        verb = verb_group(tokens, close + 1)
        is_verb = verb and (verb_likelihood(tokens, verb) or _is_narrated(tokens, subject, verb))
        # 'open the file, add a guard, run the tests' is a list of steps.
        is_step = Form.BASE in tokens[subject.end + 1].form and verb and verb.is_plural
        if verb and is_verb and not is_step and _agrees([subject], verb):
            return Opening([subject], verb, tokens.between(subject.end + 1, close))
    return None


def _narrated_opening(tokens: Tokens, start: int) -> Opening | None:
    """'The outage lasted for an hour': with no other verb about, the past form is the verb."""
    for index, verb in _verb_candidates(tokens, start):
        if verb and verb.is_past and not verb.auxiliaries:
            subjects = _subjects(tokens.between(0, index), start)
            if subjects and _is_narrated(tokens, subjects[0], verb) and _agrees(subjects, verb):
                return Opening(subjects, verb)
    return None


def _is_narrated(tokens: Tokens, subject: Phrase, verb: VerbGroup) -> bool:
    following = tokens.at(verb.end)
    is_linked = following.tag in (Tag.PREPOSITION, Tag.ADVERB) and following.word != "by"
    # 'Cache cleared on Monday' is a fragment of a log.
    is_full = subject.determiner or subject.is_named or verb.lemma not in vocabulary.TECHNICAL_VERBS
    if not (verb.is_past and is_linked and is_full):
        return False
    rest = takewhile(lambda t: t.word not in _CLAUSE_ENDS, tokens[verb.end :])
    return not any(
        token.tag is Tag.AUXILIARY or (token.tag is Tag.VERB and token.form & _FINITE)
        for token in rest
    )


def _restricted_opening(tokens: Tokens, start: int) -> Opening | None:
    """Reads 'The job that rotates keys runs' and 'Images built by CI are'."""
    if tokens.at(start).tag is Tag.VERB:
        return None
    for index, verb in _verb_candidates(tokens, start):
        if verb and verb_likelihood(tokens, verb) >= (1 if verb.is_past else _LIKELY):
            before = tokens.between(0, index)
            core = noun_phrase(before, start)
            subject = with_restriction(before, core) if core else None
            if subject and subject.end == index and _agrees([subject], verb):
                return Opening([subject], verb)
    return None


def _elaborate_opening(tokens: Tokens, start: int) -> Opening | None:
    """Reads linked noun phrases and a verb: 'Tools such as Sox are', 'A job reading logs has'."""
    core = noun_phrase(tokens, start)
    if core is None or tokens[start].tag is Tag.VERB:
        return None
    end = core.end
    while (link := _link_length(tokens, end)) and end - start < _LONGEST_SUBJECT:
        for index, verb in _verb_candidates(tokens, end + link):
            part = noun_phrase(tokens.between(0, index), end + link)
            if verb and part and part.end == index and verb_likelihood(tokens, verb) > 1:
                subject = Phrase(tokens.between(start, index), core.head, index)
                if _agrees([subject], verb):
                    return Opening([subject], verb)
        further = noun_phrase(tokens, end + link)
        if further is None:
            break
        end = further.end
    return None


def _link_length(tokens: Tokens, index: int) -> int:
    """How many words here tie a further noun phrase to the one before."""
    token, following = tokens.at(index), tokens.at(index + 1)
    if tokens.words(index, 2) == "such as":
        return 2
    if starts_idiom(tokens, index):
        return 0
    if token.form is Form.GERUND:
        return 1 + (following.tag is Tag.PREPOSITION)
    return int(token.word in _ATTACHED or (token.word == "and" and following.tag is Tag.NAME))


def _denied_opening(tokens: Tokens, start: int) -> Opening | None:
    """'Neither A nor B supports' denies it of each."""
    nor = next((i for i in range(start, len(tokens)) if tokens[i].word == "nor"), None)
    first = noun_phrase(tokens, start + 1)
    second = _plain_opening(tokens, nor + 1) if first and first.end == nor else None
    if first and second and not second.verb.negation:
        return Opening([first, *second.subjects], second.verb._replace(negation="not"))
    return None


def _subjects(tokens: Tokens, start: int) -> list[Phrase]:
    if tokens[-1].word in _EMPHATIC:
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
    is_parallel = found[0].head.tag is last.tokens[0].tag is not Tag.NOUN
    if is_parallel and last.head.plural and len(last.tokens) == 2:
        # 'The JSON and YAML parsers' share their noun.
        return [Phrase(tokens.between(start), last.head, len(tokens))]
    return found


def _agrees(subjects: list[Phrase], verb: VerbGroup) -> bool:
    first, head = subjects[0].tokens[0], subjects[0].head
    is_certain = bool(verb.auxiliaries or verb.negation) or verb.verb.tag is Tag.AUXILIARY
    # 'Check the cache is warm' and 'Asserts output is empty' open with a verb, not with a subject.
    second = subjects[0].tokens.at(1)
    opens_with_verb = first.tag is Tag.VERB and first.form is not Form.GERUND and first is not head
    is_doubtful = (
        first.form is not Form.BASE and not is_certain and verb.lemma not in vocabulary.SURE_VERBS
    )
    is_report = first.form is Form.THIRD_PERSON and first.lemma not in vocabulary.TECHNICAL_VERBS
    if opens_with_verb and (second.tag is Tag.NAME or is_doubtful or is_report):
        return False
    if is_report and first.tag is Tag.VERB and verb.verb.tag is Tag.NOUN and not is_certain:
        return False
    # 'set', 'cut' and 'hit' may be past tenses.
    if is_certain or verb.is_past or (Form.PAST in verb.verb.form and verb.verb.tag is Tag.VERB):
        return True
    if verb.verb.form is Form.THIRD_PERSON:
        return len(subjects) == 1 and not (head.plural and first.word in vocabulary.ARTICLES)
    # In 'numbers from the March load test', the nouns only run on.
    *_, before, last = [first, *subjects[-1].tokens]
    is_modifier = before.word == "the" and last.text.istitle() and last is not subjects[-1].head
    if is_modifier and verb.verb.tag is Tag.NOUN and verb.lemma not in vocabulary.SURE_VERBS:
        return False
    is_plural_name = head.tag is Tag.NAME and (
        verb.lemma in vocabulary.SURE_VERBS or verb.verb.tag is Tag.VERB
    )
    return len(subjects) > 1 or head.plural or (is_plural_name and head.text.endswith("s"))
