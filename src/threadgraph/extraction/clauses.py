"""The statements that a stretch of a sentence makes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from threadgraph.extraction.asides import object_aside, subject_aside
from threadgraph.extraction.complements import Complement, ComplementReader
from threadgraph.extraction.hedges import is_hedged
from threadgraph.extraction.noun_phrases import Phrase, noun_phrase, starts_infinitive
from threadgraph.extraction.preambles import clause_start
from threadgraph.extraction.statements import TEAM, Statement, statements_of
from threadgraph.extraction.subjects import Opening, clause_opening, verb_likelihood
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens
from threadgraph.extraction.verb_groups import VerbGroup, verb_group
from threadgraph.extraction.vocabulary import TECHNICAL_VERBS, words

# 'It takes an hour' is not about the noun before it.
_IMPERSONAL_VERBS = words("take cost depend work pay suffice happen make get")


class Topic(NamedTuple):
    """The subject of the last clause, for which a following 'it' may stand."""

    subjects: list[Phrase]
    rival: Phrase | None
    """That clause's object, for which it may stand too."""


class ClauseReader:
    def __init__(self, tokens: Tokens, topic: Topic | None) -> None:
        self._tokens = tokens
        self._earlier = topic
        self.topic: Topic | None = None

    def statements(self, *, continues_subject: bool = False) -> Iterator[Statement]:
        """With `continues_subject`, the stretch may open with a verb: '(but) needs Redis'."""
        tokens = self._tokens
        start = clause_start(tokens)
        opening = None if start is None else clause_opening(tokens, start)
        if continues_subject and self._earlier and (verb := self._next_verb(0, None)):
            opening = Opening(self._earlier.subjects, verb)
        while opening:
            subjects, verb = self._resolved(opening), opening.verb
            if opening.aside and subjects:
                yield from subject_aside(subjects[0], opening.aside)
            if not verb.is_asserted:
                return
            verbs = self._joined_verbs(verb)
            complement = self._complement(verbs[-1])
            has_rival = complement and (verb.lemma != "be" or complement.link)
            rival = complement.objects[-1] if complement and has_rival else None
            self._earlier = self.topic = Topic(subjects, rival) if subjects else None
            if complement is None:
                return
            if opening.subjects[0].head.word == "we":
                yield from _team_practice(opening.subjects[0], complement)
            for earlier in verbs[:-1]:
                yield from statements_of(subjects, complement._replace(verb=earlier))
            yield from statements_of(subjects, complement)
            yield from object_aside(subjects, complement, tokens)
            opening = self._following(subjects, complement)

    def passing_statements(self) -> Iterator[Statement]:
        """'Vault, our secret store, might be down' still says what Vault is."""
        start = clause_start(self._tokens)
        opening = None if start is None else clause_opening(self._tokens, start)
        if opening and opening.aside:
            subject = opening.subjects[0]
            if not is_hedged(self._tokens[: subject.end] + opening.aside):
                yield from subject_aside(subject, opening.aside)

    def _resolved(self, opening: Opening) -> list[Phrase]:
        """The subjects that the clause is about; none if they cannot be told."""
        head, verb, topic = opening.subjects[0].head, opening.verb, self._earlier
        if head.tag is not Tag.PRONOUN:
            return opening.subjects
        if topic is None or head.word not in ("it", "they", "he", "she"):
            return []
        is_plural = len(topic.subjects) > 1 or topic.subjects[0].head.plural
        if is_plural != (head.word == "they"):
            # Only the object agrees in number: 'CI builds images. They are signed.'
            rival = topic.rival
            return [rival] if rival and rival.head.plural and head.word == "they" else []
        if head.word in ("he", "she"):
            return topic.subjects if topic.subjects[0].is_proper else []
        following = self._tokens.at(verb.end)
        if verb.lemma == "be":
            is_dummy = any(token.word in ("to", "that") for token in self._tokens[verb.end :][:4])
            # 'The API uses Redis. It is a cache.'
            fits_rival = topic.rival and topic.rival.head.plural == is_plural
            if is_dummy or (fits_rival and following.tag is Tag.DETERMINER):
                return []
        is_impersonal = verb.lemma in _IMPERSONAL_VERBS and following.word != "on"
        return [] if is_impersonal else topic.subjects

    def _joined_verbs(self, verb: VerbGroup) -> list[VerbGroup]:
        """'reads and writes X' has two verbs for one object."""
        tokens = self._tokens
        if tokens.at(verb.end).word == "and" and not verb.auxiliaries and not verb.negation:
            second = verb_group(tokens, verb.end + 1)
            if second and second.verb.form & verb.verb.form and second.is_asserted:
                has_object = tokens.at(second.end).tag is not Tag.PREPOSITION
                return [verb, second] if has_object else [second]
        return [verb]

    def _complement(self, verb: VerbGroup) -> Complement | None:
        tokens = self._tokens

        def starts_statement(index: int) -> bool:
            if self._next_verb(index, verb) or clause_opening(tokens, index):
                return True
            # In 'and the limit moves into X', the last 'noun' is more likely a verb.
            phrase = noun_phrase(tokens, index)
            if phrase is None or len(phrase.tokens) < 3 or not phrase.determiner:
                return False
            is_directed = tokens.at(phrase.end).word in ("into", "to", "from", "through")
            return is_directed and phrase.head.form is Form.THIRD_PERSON

        return ComplementReader(tokens, verb, starts_statement).read()

    def _next_verb(self, index: int, first: VerbGroup | None) -> VerbGroup | None:
        """A further verb of the same subject."""
        tokens = self._tokens
        verb = verb_group(tokens, index)
        if verb is None or verb.auxiliaries or verb.verb.tag is Tag.AUXILIARY:
            return verb
        form, following = verb.verb.form, tokens.at(verb.end)
        if verb.negation == "not" or following.tag in (Tag.OTHER, Tag.CONJUNCTION):
            return None
        if first and first.is_passive and Form.PARTICIPLE in form:
            is_parallel = following.tag is Tag.PREPOSITION and not first.negation
            return verb._replace(auxiliaries=first.auxiliaries) if is_parallel else None
        likelihood = verb_likelihood(tokens, verb)
        if first and form is not Form.THIRD_PERSON:
            is_parallel = bool(form & first.verb.form) and not first.auxiliaries
            is_copular = first.lemma == "be" and following.tag is Tag.DETERMINER
            if not (is_parallel or is_copular) or (
                verb.verb.tag is not Tag.VERB and likelihood < 2
            ):
                return None
        if not first and form is Form.BASE and not verb.negation:
            return None
        return verb if likelihood else None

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


def _team_practice(we: Phrase, complement: Complement) -> Iterator[Statement]:
    """'We store sessions in Redis' lasts; what we did, need or are doing does not."""
    verb = complement.verb
    is_habit = Form.BASE in verb.verb.form and not verb.is_past and not verb.auxiliaries
    is_technical = verb.lemma in TECHNICAL_VERBS and verb.lemma != "need"
    if is_habit and is_technical and all(phrase.is_proper for phrase in complement.objects):
        team = replace(we.head, text=TEAM, word=TEAM, tag=Tag.NOUN)
        yield from statements_of([Phrase(Tokens([team]), team, we.end)], complement)
