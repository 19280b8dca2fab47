"""Statements made in passing: appositions, relative clauses and participles."""

from collections.abc import Iterator

from threadgraph.extraction.complements import Complement, ComplementReader
from threadgraph.extraction.noun_phrases import OF, Phrase, noun_phrase
from threadgraph.extraction.statements import Statement, relate, statements_of
from threadgraph.extraction.subjects import verb_likelihood
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens
from threadgraph.extraction.verb_groups import VerbGroup, verb_group
from threadgraph.extraction.vocabulary import words

# ', which breaks the build' is about the whole clause before it, not about its last noun.
_CONSEQUENCE_VERBS = words(
    "cause break allow prevent lead result remove save keep fix avoid reduce make give"
)
_DESCRIBING = OF | {"for", "in", "at"}


def subject_aside(subject: Phrase, aside: Tokens) -> Iterator[Statement]:
    """From what stands between commas after a subject."""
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


def object_aside(
    subjects: list[Phrase], complement: Complement, tokens: Tokens
) -> Iterator[Statement]:
    """From what follows an object: 'Redis, which runs on ECS', 'a proxy written in Go'."""
    last, main_verb = complement.objects[-1], complement.verb
    has_comma = tokens.at(complement.end).word == ","
    index = complement.end + has_comma
    is_relative = tokens.at(index).word in ("which", "that", "who")
    verb = verb_group(tokens, index + 1) if is_relative else _participle(tokens, index)
    # After 'the port of the proxy', there is no telling which noun is meant.
    if main_verb.negation or any(token.tag is Tag.PREPOSITION for token in last.tokens):
        return
    if main_verb.lemma == "be" and not complement.link and not has_comma:
        yield from _predicated(subjects, tokens, verb)
    elif has_comma and last.is_named and len(complement.objects) == 1:
        if verb and is_relative and (verb.is_passive or verb.lemma not in _CONSEQUENCE_VERBS):
            yield from _predicated([last], tokens, verb)
        elif tokens.at(index).word in ("a", "an", "our") and last.is_proper:
            kind = noun_phrase(tokens, index, _DESCRIBING)
            if kind and kind.end == len(tokens):
                yield from relate([last], "is", kind, "be")


def _participle(tokens: Tokens, index: int) -> VerbGroup | None:
    """'written in Go', read as 'is written in Go'."""
    token = tokens.at(index)
    if Form.PARTICIPLE in token.form and tokens.at(index + 1).tag is Tag.PREPOSITION:
        return VerbGroup(("is",), token, "", index + 1, is_asserted=True)
    return None


def _predicated(
    subjects: list[Phrase], tokens: Tokens, verb: VerbGroup | None
) -> Iterator[Statement]:
    def starts_statement(index: int) -> bool:
        further = verb_group(tokens, index)
        return further is not None and verb_likelihood(tokens, further) > 0

    if verb and verb.is_asserted and verb_likelihood(tokens, verb):
        complement = ComplementReader(tokens, verb, starts_statement).read()
        if complement:
            yield from statements_of(subjects, complement)
