"""Statements made in passing: appositions, relative clauses and participles."""

from collections.abc import Iterator
from itertools import pairwise

from threadgraph.facts.extraction.circumstances import circumstances
from threadgraph.facts.extraction.complements import Complement, ComplementReader
from threadgraph.facts.extraction.noun_phrases import OF, Phrase, noun_phrase
from threadgraph.facts.extraction.statements import Proposition, relate, statements_of
from threadgraph.facts.extraction.subjects import verb_likelihood
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.verb_groups import VerbGroup, verb_group
from threadgraph.facts.extraction.vocabulary import words

# ', which breaks the build' is about the whole clause before it, not about its last noun.
_CONSEQUENCE_VERBS = words(
    """cause break allow prevent lead result remove save keep fix avoid reduce make give cut
    double halve slow speed trigger force explain leave help take cost enable push bring send"""
)
_RELATIVES = words("which who that")
_PASSED = (Tag.PREPOSITION, Tag.ADVERB, Tag.PRONOUN, Tag.VERB, Tag.ADJECTIVE)
_DESCRIBING = OF | {"for", "in", "at"}
# These participles work as prepositions: 'compared with last year'.
_LINKING_PARTICIPLES = words(
    """compared followed combined given opposed provided including excluding following depending
    regarding concerning pending"""
)


def subject_aside(subject: Phrase, aside: Tokens) -> Iterator[Proposition]:
    """Reads what stands between commas after a subject."""
    if aside[0].word in ("which", "who"):
        yield from _predicated([subject], aside, verb_group(aside, 1))
    elif verb := _participle(aside, 0):
        yield from _predicated([subject], aside, verb)
    elif (other := noun_phrase(aside, 0, _DESCRIBING)) and other.end == len(aside):
        is_possessed = any(token.tag is Tag.POSSESSIVE for token in aside)
        if subject.is_proper and (other.determiner or is_possessed or not other.is_proper):
            yield from relate([subject], "is", other, "be")
        elif subject.determiner and other.is_proper:
            yield from relate([other], "is", subject, "be")


def name_asides(tokens: Tokens) -> Iterator[Proposition]:
    """Reads 'Kafka, which needs Java,' wherever it stands."""
    commas = [index for index, token in enumerate(tokens) if token.word == ","]
    for comma, end in pairwise([*commas, len(tokens)]):
        start = comma
        while tokens.at(start - 1).tag is Tag.NAME:
            start -= 1
        before = tokens.at(start - 1)
        # After 'a fork of Kafka' or 'Flink and Kafka', there is no telling what is described.
        is_whole = before.tag not in (Tag.CONJUNCTION, Tag.POSSESSIVE) and before.word != "of"
        is_relative = tokens.at(comma + 1).word in ("which", "who")
        name = noun_phrase(tokens, start) if start < comma else None
        if name and is_whole and is_relative:
            yield from _set_off(name, tokens.between(0, end), comma + 1)


def clearer_subject(subject: Phrase, aside: Tokens) -> Phrase:
    """In 'Our proxy, Envoy, ends TLS', the name is the better subject."""
    name = noun_phrase(aside, 0)
    is_name = name and name.end == len(aside) and name.is_proper and name.is_named
    return name if name and is_name and subject.determiner and not subject.is_named else subject


def kind_aside(
    subjects: list[Phrase], complement: Complement, tokens: Tokens
) -> Iterator[Proposition]:
    """'X is a proxy written in Go' and 'X is a proxy that ends TLS' say more about X."""
    main, index = complement.verb, complement.end
    if main.lemma != "be" or main.negation or complement.link:
        return
    # After 'the port of the proxy', there is no telling which noun is meant.
    kind = complement.objects[-1]
    if any(token.tag is Tag.PREPOSITION for token in kind.tokens) and not kind.is_named:
        return
    if tokens.at(index).word in _RELATIVES:
        yield from _predicated(subjects, tokens, verb_group(tokens, index + 1))
    elif verb := _participle(tokens, index):
        yield from _predicated(subjects, tokens, verb._replace(auxiliaries=(main.verb.word,)))


def object_asides(tokens: Tokens, main: VerbGroup) -> Iterator[Proposition]:
    """Reads what describes a noun after the verb: 'Redis, which runs on ECS'."""
    index = main.end
    first: Phrase | None = None
    # Under a denial or a 'should', 'a job run by cron' need not exist.
    is_real = main.is_asserted and not main.negation and not main.is_modal
    while index < len(tokens):
        phrase = noun_phrase(tokens, index)
        if phrase is None:
            # Any other word may open a clause, which need not be asserted.
            is_passed = tokens[index].tag in _PASSED or (main.tells_story and _joins(tokens, index))
            if not is_passed:
                return
            index += 1
            continue
        is_kind = main.lemma == "be" and index == main.end
        first = phrase if index == main.end and not is_kind else first
        if tokens.at(phrase.end).word == ",":
            if not is_kind:
                yield from _set_off(phrase, tokens, phrase.end + 1)
            if is_real and first and (verb := _participle(tokens, phrase.end + 1)):
                is_agent = tokens.at(verb.end).word == "by"
                yield from _predicated([first], tokens, verb if is_agent else None)
        elif is_real and not is_kind:
            yield from _narrowing(phrase, tokens, in_story=main.tells_story)
        index = phrase.end


def _set_off(phrase: Phrase, tokens: Tokens, index: int) -> Iterator[Proposition]:
    word = tokens.at(index).word
    if word in ("which", "who") and (verb := verb_group(tokens, index + 1)):
        is_comment = verb.lemma in _CONSEQUENCE_VERBS or (
            verb.lemma == "be" and not phrase.is_named
        )
        if word == "who" or verb.is_passive or not is_comment:
            yield from _predicated([phrase], tokens, verb)
    elif word in ("a", "an", "our") and phrase.is_proper:
        kind = noun_phrase(tokens, index, _DESCRIBING)
        if kind and kind.end == len(tokens):
            yield from relate([phrase], "is", kind, "be")


def _joins(tokens: Tokens, index: int) -> bool:
    return tokens[index].word == "," and tokens.at(index + 1).tag is Tag.PREPOSITION


def _narrowing(phrase: Phrase, tokens: Tokens, *, in_story: bool) -> Iterator[Proposition]:
    """Reads what narrows one thing, 'a crash caused by X', but not a kind, 'images built by CI'."""
    is_one = phrase.determiner in ("a", "an", "the") and not phrase.head.plural
    # The things in an event are particular, however they are named.
    is_particular = (is_one and len(phrase.tokens) > 2) or (in_story and len(phrase.tokens) > 1)
    if not (phrase.is_proper or is_particular):
        return
    if tokens.at(phrase.end).word not in _RELATIVES:
        yield from _predicated([phrase], tokens, _participle(tokens, phrase.end))
    elif (verb := verb_group(tokens, phrase.end + 1)) and (verb.is_past or in_story):
        yield from _predicated([phrase], tokens, verb)


def _participle(tokens: Tokens, index: int) -> VerbGroup | None:
    """Reads a passive whose tense is not told, such as 'written in Go'."""
    token = tokens.at(index)
    is_participle = Form.PARTICIPLE in token.form and token.word not in _LINKING_PARTICIPLES
    if is_participle and tokens.at(index + 1).tag is Tag.PREPOSITION:
        return VerbGroup(("be",), token, "", index + 1, is_asserted=True)
    return None


def _predicated(
    subjects: list[Phrase], tokens: Tokens, verb: VerbGroup | None
) -> Iterator[Proposition]:
    def starts_statement(index: int) -> bool:
        further = verb_group(tokens, index)
        return further is not None and verb_likelihood(tokens, further) > 0

    if verb and verb.is_asserted and (verb_likelihood(tokens, verb) or verb.verb.tag is Tag.VERB):
        complement = ComplementReader(tokens, verb, starts_statement).read()
        if complement:
            for each in (complement, *circumstances(tokens, complement, opens_stretch=False)):
                yield from statements_of(subjects, each)
