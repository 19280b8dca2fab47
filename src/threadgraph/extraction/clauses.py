"""The statements that a stretch of a sentence makes."""

from collections.abc import Iterator
from typing import NamedTuple

from threadgraph.extraction.complements import Complement, ComplementReader
from threadgraph.extraction.noun_phrases import Phrase, noun_phrase, starts_infinitive
from threadgraph.extraction.specificity import is_specific_object, is_specific_subject
from threadgraph.extraction.subjects import Opening, clause_opening, verb_likelihood
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens
from threadgraph.extraction.verb_groups import VerbGroup, verb_group
from threadgraph.extraction.vocabulary import words

_LONGEST_PREAMBLE = 12
_PLAIN_OPENERS = words("and also now then today currently however therefore thus yesterday still")
# After these, the main clause holds only in a situation that the triple would lose.
_LIMITING_OPENERS = words("without before previously originally formerly initially earlier per")
# 'It takes time' and ', which breaks the build' are not about the noun before them.
_IMPERSONAL_VERBS = words("take cost depend work pay suffice")
_CONSEQUENCE_VERBS = words(
    "cause break allow prevent lead result remove save keep fix avoid reduce"
)


class Statement(NamedTuple):
    subject: str
    predicate: str
    object: str
    start: int
    """Where in the source its subject is named, which may be an earlier sentence."""
    end: int


class Topic(NamedTuple):
    """The subject of the last clause, for which a following 'it' may stand."""

    subjects: list[Phrase]
    had_rival: bool
    """The clause also had an object that 'it is ...' might describe."""


class ClauseReader:
    def __init__(self, tokens: Tokens, topic: Topic | None) -> None:
        self._tokens = tokens
        self._earlier = topic
        self.topic: Topic | None = None

    def statements(self, *, continues_subject: bool = False) -> Iterator[Statement]:
        """With `continues_subject`, the stretch may open with a verb: '(but) needs Redis'."""
        tokens = self._tokens
        opening = self._first_opening()
        if continues_subject and self._earlier and (verb := self._next_verb(0, None)):
            opening = Opening(self._earlier.subjects, verb)
        while opening:
            subjects, verb = self._resolved(opening), opening.verb
            if not verb.is_asserted:
                return
            if opening.aside:
                yield from _aside_statements(subjects, opening.aside)
            verbs = self._joined_verbs(verb)
            complement = self._complement(verbs[-1])
            self._earlier = self.topic = Topic(subjects, verb.lemma != "be") if subjects else None
            if complement is None:
                return
            for earlier in verbs[:-1]:
                yield from _statements(subjects, complement._replace(verb=earlier, link=""))
            yield from _statements(subjects, complement)
            yield from self._relative_statements(subjects, complement)
            opening = (
                self._following(subjects, complement) if complement.end < len(tokens) else None
            )

    def _first_opening(self) -> Opening | None:
        tokens = self._tokens
        start = clause_start(tokens)
        return None if start is None else clause_opening(tokens, start)

    def _resolved(self, opening: Opening) -> list[Phrase]:
        """The subjects that the clause is about; none if they cannot be told."""
        head, verb, topic = opening.subjects[0].head, opening.verb, self._earlier
        if head.tag is not Tag.PRONOUN:
            return opening.subjects
        if topic is None or head.word not in ("it", "they"):
            return []
        is_plural = len(topic.subjects) > 1 or topic.subjects[0].head.plural
        following = self._tokens.at(verb.end)
        if verb.lemma == "be":
            is_dummy = any(token.word in ("to", "that") for token in self._tokens[verb.end :][:4])
            if is_dummy or (topic.had_rival and following.tag is Tag.DETERMINER):
                return []
        is_impersonal = verb.lemma in _IMPERSONAL_VERBS and following.word != "on"
        return topic.subjects if is_plural == (head.word == "they") and not is_impersonal else []

    def _joined_verbs(self, verb: VerbGroup) -> list[VerbGroup]:
        """'reads and writes X' has two verbs for one object."""
        tokens = self._tokens
        if tokens.at(verb.end).word == "and" and not verb.auxiliaries and not verb.negation:
            second = verb_group(tokens, verb.end + 1)
            if second and second.verb.form == verb.verb.form and second.is_asserted:
                has_object = tokens.at(second.end).tag is not Tag.PREPOSITION
                return [verb, second] if has_object else [second]
        return [verb]

    def _complement(self, verb: VerbGroup) -> Complement | None:
        def starts_statement(index: int) -> bool:
            return bool(self._next_verb(index, verb) or clause_opening(self._tokens, index))

        return ComplementReader(self._tokens, verb, starts_statement).read()

    def _next_verb(self, index: int, first: VerbGroup | None) -> VerbGroup | None:
        """A further verb of the same subject."""
        tokens = self._tokens
        verb = verb_group(tokens, index)
        if verb is None:
            return None
        if verb.auxiliaries or verb.verb.tag is Tag.AUXILIARY:
            return verb
        if first and first.is_passive and Form.PARTICIPLE in verb.verb.form:
            is_parallel = tokens.at(verb.end).tag is Tag.PREPOSITION and not first.negation
            return verb._replace(auxiliaries=first.auxiliaries) if is_parallel else None
        if first and verb.verb.form is not Form.THIRD_PERSON:
            is_parallel = verb.verb.form & first.verb.form and not first.auxiliaries
            if not is_parallel or (
                verb.verb.tag is not Tag.VERB and verb_likelihood(tokens, verb) < 2
            ):
                return None
        if not first and verb.verb.form is Form.BASE and not verb.negation:
            return None
        return verb if verb_likelihood(tokens, verb) else None

    def _following(self, subjects: list[Phrase], complement: Complement) -> Opening | None:
        tokens = self._tokens
        for index in range(complement.end, len(tokens)):
            token = tokens[index]
            if token.tag in (Tag.SUBORDINATOR, Tag.AUXILIARY) or starts_infinitive(tokens, index):
                return None
            if token.word not in (",", "and") or tokens.at(index + 1).word == "and":
                continue
            verb = self._next_verb(index + 1, complement.verb)
            # After a bare comma a past form is more often a participle: ', released in May'.
            if verb and (token.word == "and" or not verb.is_past):
                return Opening(subjects, verb) if subjects else None
            if opening := clause_opening(tokens, index + 1):
                return opening if token.word == "and" or index == complement.end else None
        return None

    def _relative_statements(
        self, subjects: list[Phrase], complement: Complement
    ) -> Iterator[Statement]:
        """'uses Redis, which runs on ECS' and 'is a proxy that caches images'."""
        tokens, last = self._tokens, complement.objects[-1]
        has_comma = tokens.at(complement.end).word == ","
        index = complement.end + has_comma
        if tokens.at(index).word not in ("which", "that", "who") or complement.verb.negation:
            return
        verb = verb_group(tokens, index + 1)
        if verb is None or not verb.is_asserted or not verb_likelihood(tokens, verb):
            return
        if any(token.tag is Tag.PREPOSITION for token in last.tokens):
            return
        if complement.verb.lemma == "be" and not complement.link and not has_comma:
            about = subjects
        elif has_comma and verb.lemma not in _CONSEQUENCE_VERBS and len(complement.objects) == 1:
            about = [last] if last.is_named or verb.lemma != "be" else []
        else:
            return
        if relative := self._complement(verb):
            yield from _statements(about, relative)


def clause_start(tokens: Tokens) -> int | None:
    """The index after any preamble such as 'After the upgrade,'; None if that limits the clause."""
    first = tokens.at(0)
    if first.word in _LIMITING_OPENERS:
        return None
    if first.word in _PLAIN_OPENERS:
        return 1 + (tokens.at(1).word == ",")
    is_aside = tokens.at(1).word == "," and (first.tag is Tag.OTHER or first.text.isupper())
    if first.tag in (Tag.PREPOSITION, Tag.ADVERB) or (is_aside and len(first.text) < 5):
        commas = (i for i, token in enumerate(tokens[:_LONGEST_PREAMBLE]) if token.word == ",")
        comma = next(commas, None)
        if comma is not None and (first.tag is not Tag.NAME or first.text in ("FYI", "BTW", "NB")):
            return comma + 1
    if tokens.words(0, 2) in ("note that", "remember that"):
        return 2
    if tokens.words(0, 2) == "turns out":
        return 2 + (tokens.at(2).word in ("that", ","))
    return int(first.tag is Tag.OTHER and not first.text.isascii() and len(first.text) == 1)


def _aside_statements(subjects: list[Phrase], aside: Tokens) -> Iterator[Statement]:
    if aside[0].word in ("which", "who"):
        verb = verb_group(aside, 1)
        if verb and verb.is_asserted:
            complement = ComplementReader(aside, verb, lambda _: False).read()
            yield from _statements(subjects, complement) if complement else ()
    elif aside[0].word in ("a", "an", "our", "the") and subjects[0].head.tag is Tag.NAME:
        kind = noun_phrase(aside, 0)
        if kind and kind.end == len(aside) and is_specific_object(kind):
            yield from (_statement(s, "is", kind) for s in subjects if is_specific_subject(s))


def _statements(subjects: list[Phrase], complement: Complement) -> Iterator[Statement]:
    denial = complement._replace(verb=complement.verb._replace(negation="not"))
    for subject in filter(is_specific_subject, subjects):
        for phrase in filter(is_specific_object, complement.objects):
            yield _statement(subject, complement.predicate, phrase)
        if complement.rejected and is_specific_object(complement.rejected):
            yield _statement(subject, denial.predicate, complement.rejected)


def _statement(subject: Phrase, predicate: str, phrase: Phrase) -> Statement:
    start, end = subject.tokens[0].start, phrase.tokens[-1].end
    return Statement(subject.text, predicate, phrase.text, start, end)
