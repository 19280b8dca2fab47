"""The statements that a stretch of a sentence makes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from threadgraph.facts.extraction.circumstances import circumstances
from threadgraph.facts.extraction.complements import Complement, ComplementReader
from threadgraph.facts.extraction.noun_phrases import Phrase, noun_phrase, starts_infinitive
from threadgraph.facts.extraction.parentheticals import (
    clearer_subject,
    kind_aside,
    name_asides,
    object_asides,
    subject_aside,
)
from threadgraph.facts.extraction.preambles import clause_start
from threadgraph.facts.extraction.statements import TEAM, Proposition, statements_of
from threadgraph.facts.extraction.subjects import Opening, clause_opening, verb_likelihood
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.verb_groups import VerbGroup, verb_group
from threadgraph.facts.extraction.vocabulary import (
    ACHIEVING_VERBS,
    INCOMPLETE_VERBS,
    TECHNICAL_VERBS,
    words,
)

# 'It takes an hour' is not about the noun before it.
_IMPERSONAL_VERBS = words("take cost depend work pay suffice happen make get")
_OBJECT_STARTS = (Tag.DETERMINER, Tag.NAME, Tag.NUMBER)
_CLAUSE_LINKS = words("since as after where")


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

    def statements(self, *, continues_subject: bool = False) -> Iterator[Proposition]:
        """With `continues_subject`, the stretch may open with a verb: '(but) needs Redis'."""
        tokens = self._tokens
        start = clause_start(tokens)
        opening = None if start is None else clause_opening(tokens, start)
        if opening is None and start is not None:
            opening = self._after_unread_opening(start)
        if continues_subject and self._earlier and (verb := self._next_verb(0, None)):
            opening = Opening(self._earlier.subjects, verb)
        if start and tokens[0].word in _CLAUSE_LINKS and tokens[start - 1].word == ",":
            # 'Since the API uses Redis, it needs a VPC' makes two statements.
            reason = ClauseReader(tokens.between(1, start - 1), self._earlier)
            yield from reason.statements()
            self._earlier = reason.topic or self._earlier
        if opening is None or start:
            yield from name_asides(tokens)
        is_first = True
        while opening:
            subjects, verb = self._resolved(opening), opening.verb
            if opening.aside and subjects:
                yield from subject_aside(subjects[0], opening.aside)
                subjects = [clearer_subject(subjects[0], opening.aside), *subjects[1:]]
            if not verb.is_asserted:
                yield from object_asides(tokens, verb)
                return
            verbs = self._joined_verbs(verb)
            complement = self._complement(verbs[-1])
            has_rival = complement and (verb.lemma != "be" or complement.link)
            rival = complement.objects[-1] if complement and has_rival else None
            self._earlier = self.topic = Topic(subjects, rival) if subjects else None
            if complement:
                if opening.subjects[0].head.word == "we":
                    yield from _team_practice(opening.subjects[0], complement)
                shared = [complement._replace(verb=earlier) for earlier in verbs[:-1]]
                further = circumstances(tokens, complement, opens_stretch=is_first)
                for each in (*shared, complement, *further):
                    yield from statements_of(subjects, each)
                yield from kind_aside(subjects, complement, tokens)
            elif verb.lemma in INCOMPLETE_VERBS:
                return
            yield from object_asides(tokens, verbs[-1])
            end = complement.end if complement else verbs[-1].end
            opening, is_first = self._following(subjects, verbs[-1], end), False

    def _after_unread_opening(self, start: int) -> Opening | None:
        """Finds the clause in 'With that done, and the cache warm, the API uses X'."""
        tokens = self._tokens
        for index in range(start, len(tokens)):
            token = tokens[index]
            if token.tag is Tag.AUXILIARY or token.word in ("that", "not", "what", "how"):
                return None
            after = index + 1 + (tokens.at(index + 1).word == "and")
            if token.word == "," and (opening := self._full_clause(after)):
                return opening
        return None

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
        if verb.lemma in ACHIEVING_VERBS and starts_infinitive(tokens, verb.end):
            return verb
        is_linked = following.tag in (Tag.PREPOSITION, Tag.ADVERB)
        if first and first.auxiliaries and Form.PARTICIPLE in form & first.verb.form:
            if first.negation:
                return None
            if is_linked or not first.is_passive:
                return verb._replace(auxiliaries=first.auxiliaries)
            is_active = following.tag in _OBJECT_STARTS or (first.is_past and verb.tells_story)
            return verb if is_active and Form.PAST in form else None
        is_told = verb.is_past and is_linked and (first is None or first.is_past)
        likelihood = verb_likelihood(tokens, verb) or is_told
        if first and form is not Form.THIRD_PERSON:
            is_parallel = bool(form & first.verb.form) and not first.auxiliaries
            is_parallel |= first.is_past and verb.is_past
            is_copular = first.lemma == "be" and following.tag is Tag.DETERMINER
            if not (is_parallel or is_copular) or (
                verb.verb.tag is not Tag.VERB and likelihood < 2
            ):
                return None
        if not first and form is Form.BASE and not verb.negation:
            return None
        return verb if likelihood else None

    def _following(self, subjects: list[Phrase], first: VerbGroup, end: int) -> Opening | None:
        """The next verb of these subjects, or the next clause, from `end` on."""
        tokens = self._tokens
        is_nested = in_infinitive = False
        for index in range(end, len(tokens)):
            token, after_comma = tokens[index], tokens[index - 1].word == ","
            is_reason = token.word == "since" or (token.word in _CLAUSE_LINKS and after_comma)
            is_reason |= first.is_event and token.word in _CLAUSE_LINKS
            if is_reason and not is_nested and (opening := self._full_clause(index + 1)):
                return opening
            is_nested |= token.tag in (Tag.SUBORDINATOR, Tag.AUXILIARY)
            in_infinitive |= starts_infinitive(tokens, index)
            # Only ', and' with a subject of its own surely ends a nested clause.
            if is_nested and not (token.word == "and" and after_comma):
                continue
            if token.word not in (",", "and") or tokens.at(index + 1).word == "and":
                continue
            verb = self._next_verb(index + 1, first)
            # After a bare comma a past form is more often a participle: ', released in May'.
            is_serial = first.is_past and verb and tokens.at(verb.end).tag in _OBJECT_STARTS
            if verb and (token.word == "and" or not verb.is_past or is_serial):
                is_doubtful = is_nested or (in_infinitive and verb.verb.form is Form.BASE)
                return Opening(subjects, verb) if subjects and not is_doubtful else None
            if token.word == "and" or index == end:
                if opening := clause_opening(tokens, index + 1):
                    return opening
            elif opening := self._full_clause(index + 1):
                return opening
        return None

    def _full_clause(self, index: int) -> Opening | None:
        """A clause that could not be mistaken for a noun phrase."""
        opening = clause_opening(self._tokens, index)
        if opening is None:
            return None
        subject = opening.subjects[0]
        is_marked = subject.determiner or subject.is_proper or subject.head.tag is Tag.PRONOUN
        is_verb = opening.verb.is_past or verb_likelihood(self._tokens, opening.verb) > 1
        return opening if is_marked and is_verb else None


def _team_practice(we: Phrase, complement: Complement) -> Iterator[Proposition]:
    """'We store sessions in Redis' lasts; what we did, need or are doing does not."""
    verb = complement.verb
    is_habit = Form.BASE in verb.verb.form and not verb.is_past and not verb.auxiliaries
    is_technical = verb.lemma in TECHNICAL_VERBS and verb.lemma != "need"
    if is_habit and is_technical and all(phrase.is_proper for phrase in complement.objects):
        team = replace(we.head, text=TEAM, word=TEAM, tag=Tag.NOUN)
        yield from statements_of([Phrase(Tokens([team]), team, we.end)], complement)
