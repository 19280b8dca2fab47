"""What follows a verb: the objects, and the words that complete the predicate."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from threadgraph.facts.extraction import vocabulary
from threadgraph.facts.extraction.endings import may_stop_at, rejected_alternative
from threadgraph.facts.extraction.noun_phrases import (
    OF,
    Phrase,
    is_date,
    noun_phrase,
    noun_phrase_list,
    starts_idiom,
    starts_infinitive,
    with_restriction,
)
from threadgraph.facts.extraction.specificity import is_specific_object
from threadgraph.facts.extraction.tagging import Form, Tag
from threadgraph.facts.extraction.tokens import Tokens
from threadgraph.facts.extraction.verb_groups import VerbGroup
from threadgraph.facts.extraction.vocabulary import FREQUENCIES, LINKING_VERBS, PARTICLES, words

_QUALIFIERS = vocabulary.PREPOSITIONS - PARTICLES - {"since", "despite", "like"}
_NARROWING = words("that which who whose to than of between")
_EVENT_QUALIFIERS = OF | words("in for")
_JOINTLY = words("together simultaneously concurrently")
_FIGURES_OF_SPEECH = frozenset({"be as", "read as"})


class Complement(NamedTuple):
    verb: VerbGroup
    link: str
    """The words between the verb and the objects: 'on', 'sessions in'."""
    objects: list[Phrase]
    end: int
    rejected: Phrase | None = None
    """The B of 'A instead of B'."""

    def predicate(self, *, is_plural: bool) -> str:
        return f"{self.verb.wording(is_plural=is_plural)} {self.link}".rstrip()


class ComplementReader:
    """Reads one verb's complement, or gives None when any part of it is not understood."""

    def __init__(
        self, tokens: Tokens, verb: VerbGroup, starts_statement: Callable[[int], bool]
    ) -> None:
        self._tokens = tokens
        self._verb = verb
        self._starts_statement = starts_statement

    def read(self) -> Complement | None:
        tokens, start = self._tokens, self._verb.end
        is_incomplete = self._verb.lemma in vocabulary.INCOMPLETE_VERBS
        if is_incomplete and not self._verb.is_passive and not self._is_completed(start):
            return None
        if tokens.at(start).word in ("no", "neither") and not self._verb.negation:
            self._verb = self._verb._replace(negation="not")
            start += 1
        # 'agreed in principle to', 'failed at first to'
        start += 2 if starts_idiom(tokens, start) and starts_infinitive(tokens, start + 2) else 0
        if self._verb.lemma in LINKING_VERBS and not self._verb.is_passive:
            found = self._description(start) or self._objects(start)
        else:
            found = self._caused_action(start) or self._objects(start) or self._bare_state(start)
            if found is None and self._verb.tells_story:
                found = self._description(start)  # 'was found guilty', 'closed higher'
        if found and len(found.objects) == 2 and not self._may_stop(found):
            # What followed 'and' was not a second object after all.
            first = found.objects[0]
            is_whole = first.head.tag is Tag.NAME or first.determiner or first.head.plural
            is_whole = is_whole and tokens.at(found.end).word not in _JOINTLY
            found = found._replace(objects=[first], end=first.end) if is_whole else None
        if found and not self._may_stop(found):
            found = self._with_rest(found)
        if found is None or not self._may_stop(found):
            return None
        return found._replace(rejected=rejected_alternative(tokens, found.end, found.link))

    def _may_stop(self, found: Complement) -> bool:
        return may_stop_at(self._tokens, found.end, found.verb, found.objects[-1])

    def _with_rest(self, found: Complement) -> Complement | None:
        """What cannot be left out of 'frames that arrive late' stays in the object."""
        tokens, last = self._tokens, found.objects[-1]
        end = next((i for i in range(found.end, len(tokens)) if tokens[i].word == ","), len(tokens))
        first, rest = tokens.at(found.end), tokens[found.end : end]
        is_participle = first.tag is Tag.VERB and first.form & (Form.PARTICIPLE | Form.GERUND)
        is_narrowed = is_participle or first.word in _NARROWING
        is_open = any(t.tag in (Tag.PRONOUN, Tag.CONJUNCTION) for t in rest) or end < len(tokens)
        if len(found.objects) > 1 or len(rest) < 2 or is_open or not is_narrowed:
            return None
        whole = Phrase(tokens.between(last.end - len(last.tokens), end), last.head, end)
        return found._replace(objects=[whole], end=end)

    def _description(self, start: int) -> Complement | None:
        """Reads an adjective: 'is slow on ARM', 'is fast and small', 'is faster than X'."""
        tokens = self._tokens
        is_degree = tokens.at(start).word in ("too", "more", "less", "much", "slightly", "far")
        index = start + is_degree
        adjective = tokens.at(index)
        is_comparison = tokens.at(index + 1).word == "than" and bool(adjective.word)
        if is_comparison or tokens.words(index, 2) in vocabulary.COMPLETED_ADJECTIVES:
            return self._listed(tokens.words(start, index + 2 - start), index + 2, OF)
        if adjective.tag is not Tag.ADJECTIVE and adjective.word not in ("down", "up", "off"):
            return None
        if adjective.word in ("able", "unable") and tokens.at(index + 1).word == "to":
            return self._listed(tokens.words(index, 3), index + 3, OF)
        if noun_phrase(tokens, start):
            return None
        to = index + 1 + (tokens.at(index + 1).word == "enough")
        if starts_infinitive(tokens, to):
            return self._infinitive(start, to) if self._verb.is_past or to > index + 1 else None
        found, end = [], index + 1
        while tokens.at(end).word in (",", "and") and tokens.at(end + 1).tag is Tag.ADJECTIVE:
            if noun_phrase(tokens, end + 1):
                break
            found.append(Phrase(tokens.between(start, end), tokens[end - 1], end))
            start, end = end + 1, end + 2
        head = tokens[end - 1]
        while tokens.at(end).word in _QUALIFIERS and not starts_idiom(tokens, end):
            qualifier = noun_phrase(tokens, end + 1)
            if qualifier is None:
                return None
            end = qualifier.end
        found.append(Phrase(tokens.between(start, end), head, end))
        return Complement(self._verb, "", found, end)

    def _objects(self, start: int) -> Complement | None:
        tokens, verb = self._tokens, self._verb
        while tokens.at(start).tag is Tag.ADVERB and tokens.at(start).word not in PARTICLES:
            if tokens[start].word in ("only", "not", "twice", "once"):
                break
            start += 1
        index = start + (tokens.at(start).word in PARTICLES and tokens.words(start, 2) != "up to")
        index += tokens.words(start, 2) == "on to" and starts_infinitive(tokens, start + 1)
        if tokens.at(index).word == "only" and index == start and not verb.negation:
            start = index = index + 1
        if starts_infinitive(tokens, index):
            return self._infinitive(start, index)
        if tokens.words(start, 3) in vocabulary.COMPOUND_PREPOSITIONS:
            return self._listed(tokens.words(start, 3), start + 3, OF)
        if tokens.at(index).tag is Tag.PREPOSITION and not self._is_amount(index):
            is_figurative = f"{verb.lemma} {tokens[index].word}" in _FIGURES_OF_SPEECH
            if is_figurative or starts_idiom(tokens, index):
                return None
            index += 1
            index += _is_action_on_object(tokens, index)  # 'works by polling the API'
        elif verb.lemma in vocabulary.PHASE_VERBS and tokens.at(index).form is Form.GERUND:
            is_linked = tokens.at(index + 1).tag is Tag.PREPOSITION and verb.lemma != "keep"
            index += 2 if is_linked else _is_action_on_object(tokens, index)
        elif verb.is_passive and verb.lemma not in vocabulary.NAMING_VERBS:
            return self._listed("", start, OF) if tokens.at(start).word == "every" else None
        elif index == start and (placed := self._placement(start)):
            return placed
        return self._listed(tokens.words(start, index - start), index, self._attachments(index))

    def _is_amount(self, index: int) -> bool:
        return not self._is_completed(index) and noun_phrase(self._tokens, index) is not None

    def _is_completed(self, index: int) -> bool:
        return f"{self._verb.lemma} {self._tokens.at(index).word}" in vocabulary.PREPOSITIONAL_VERBS

    def _caused_action(self, start: int) -> Complement | None:
        """'allows users to export data' does not say 'allows users', so the object is all of it."""
        tokens, verb = self._tokens, self._verb
        if verb.lemma not in vocabulary.CONTROL_VERBS or verb.is_passive:
            return None
        doer = noun_phrase(tokens, start)
        if doer is None or tokens.at(doer.end).word != "to":
            return None
        # 'needs Java to build the app' gives a purpose, and does say 'needs Java'.
        if verb.lemma in vocabulary.RELATION_VERBS or Form.BASE not in tokens.at(doer.end + 1).form:
            return None
        index = doer.end + 2
        target = noun_phrase(tokens, index + (tokens.at(index).tag is Tag.PREPOSITION), _QUALIFIERS)
        end = target.end if target else index
        return Complement(verb, "", [Phrase(tokens.between(start, end), doer.head, end)], end)

    def _infinitive(self, start: int, to: int) -> Complement | None:
        """'fails to parse X' and 'is used to sign X' are facts; most infinitives are aims."""
        verb = self._verb
        is_used = verb.is_passive and verb.lemma == "use"
        is_done = verb.is_passive or verb.is_event
        is_arranged = is_used or (is_done and verb.lemma not in vocabulary.EXPECTING_VERBS)
        is_obliged = verb.lemma == "have" and verb.is_past
        is_achieved = verb.lemma in vocabulary.ACHIEVING_VERBS or is_obliged or to > start
        action = self._tokens.at(to + 1)
        if (is_arranged and action.form) or (is_achieved and (action.form or action.word == "be")):
            end = to + 2 + self._tokens.at(to + 2).word.endswith("ly")
            end += self._tokens.at(end).tag is Tag.PREPOSITION
            return self._listed(self._tokens.words(start, end - start), end, self._attachments(end))
        return None

    def _placement(self, start: int) -> Complement | None:
        """'stores sessions in Redis' is about Redis, so the sessions join the predicate."""
        tokens = self._tokens
        thing = noun_phrase(tokens, start)
        if self._verb.lemma not in vocabulary.PLACING_VERBS or thing is None:
            return None
        place = tokens.at(thing.end).word
        places = vocabulary.ONLY_PLACES.get(self._verb.lemma, vocabulary.PLACES)
        if place not in places or starts_infinitive(tokens, thing.end):
            return None
        # A predicate is in lower case, which words survive and identifiers do not.
        is_identifier = not re.fullmatch(r"[a-zA-Z -]+", thing.text)
        if is_identifier or len(thing.tokens) > 4 or starts_idiom(tokens, thing.end):
            return None
        if not is_specific_object(thing):
            return None
        if thing.is_named and not _is_named_place(tokens, thing.end + 1):
            return None
        text = thing.text.removeprefix("its ").removeprefix("their ")
        return self._listed(f"{text} {place}", thing.end + 1, OF | {"to"})

    def _attachments(self, start: int) -> frozenset[str]:
        """A qualifier is dropped only where the rest stays true and still says something."""
        verb, bare = self._verb, noun_phrase(self._tokens, start)
        if verb.negation:
            return _QUALIFIERS
        is_amount = bare is not None and bare.tokens[0].tag is Tag.NUMBER and not is_date(bare)
        if self._tokens.at(start - 1).word == "from" and (is_amount or not verb.is_event):
            return OF | {"to"}
        if bare is None or start > verb.end or verb.lemma in vocabulary.RELATION_VERBS:
            return OF
        if verb.is_event and bare.head.tag is Tag.NUMBER:
            return OF
        is_one_word = len(bare.tokens) - bool(bare.determiner) == 1
        if verb.lemma in LINKING_VERBS:
            # 'the owner' is only unique within its qualifier; 'a small proxy' needs none.
            return _QUALIFIERS if is_one_word or bare.determiner not in ("a", "an") else OF
        if verb.lemma in vocabulary.PLACING_VERBS:
            return OF | {"to", "from", "into"}
        if not is_one_word or bare.is_named:
            return OF
        if verb.is_event:
            return OF if verb.tells_story else _EVENT_QUALIFIERS
        return _QUALIFIERS - {"after", "before"}

    def _listed(self, link: str, start: int, attach: frozenset[str]) -> Complement | None:
        tokens = self._tokens
        closers = (i for i in range(start + 1, len(tokens)) if starts_idiom(tokens, i))
        tokens = tokens.between(0, next(closers, len(tokens)))
        found = noun_phrase_list(tokens, start, attach, self._starts_statement)
        if not found:
            return None
        last = found[-1]
        is_kind = last.determiner in ("a", "an") or self._verb.lemma in LINKING_VERBS
        if not is_kind and last.head.tag is not Tag.NAME and not self._verb.is_event:
            found[-1] = with_restriction(tokens, last) or last
        end = found[-1].end
        # 'fell as investors worried' goes on with a clause.
        is_verb = Form.PAST in tokens.at(end).form or tokens.at(end).tag is Tag.AUXILIARY
        if is_verb and link.rpartition(" ")[2] in vocabulary.TIME_LINKS:
            return None
        # Perhaps a list that never closes: 'covers A, B, C'.
        is_enclosed = tokens.at(end).word == tokens.at(end + 2).word == ","
        if is_enclosed and tokens[end + 1].tag is Tag.NAME and not self._verb.is_event:
            return None
        if len(found) > 1:
            conjunction = tokens[end - len(found[-1].tokens) - 1].word
            is_choice = conjunction == "or" and not self._verb.negation
            # 'parsing of JSON and YAML' is one thing, unlike 'a copy of X and two indexes'.
            is_fresh = found[-1].determiner in ("a", "an") or found[-1].tokens[0].tag is Tag.NUMBER
            is_qualified = not is_fresh and any(
                t.tag is Tag.PREPOSITION for t in found[0].tokens[1:]
            )
            if is_choice or is_qualified or link.endswith("between"):
                found = [Phrase(tokens.between(start, end), found[0].head, end)]
            elif " " in link and tokens.at(end).word == link.rpartition(" ")[2]:
                found = found[:1]  # 'keeps users in Postgres and sessions in Redis'
        return Complement(self._verb, link, found, end)

    def _bare_state(self, start: int) -> Complement | None:
        """Reads a verb with no object: 'syncs hourly', 'runs twice a day', 'is deprecated'."""
        tokens, verb = self._tokens, self._verb
        word = tokens.at(start).word
        period = noun_phrase(tokens, start + 1) if word in ("once", "twice") else None
        if word in FREQUENCIES or period:
            end = period.end if period else start + 1
            frequency = Phrase(tokens.between(start, end), tokens[start], end)
            return Complement(verb, "", [frequency], end)
        is_last = start == len(tokens) or word in (",", "and") or starts_idiom(tokens, start)
        is_state = verb.is_passive and verb.auxiliaries[-1] not in ("be", "being")
        if (
            is_last
            and is_state
            and verb.negation != "never"
            and not (verb.has_manner or verb.qualifier)
        ):
            end = start + 2 if tokens.words(start, 2) == "by default" else start
            is_plural = verb.is_plural or verb.auxiliaries[0] == "were"
            tense = (("is", "are"), ("was", "were"))[verb.is_past][is_plural]
            copula = replace(verb.verb, word=tense, tag=Tag.AUXILIARY)
            state = Phrase(tokens.between(start - 1, end), verb.verb, end)
            return Complement(verb._replace(auxiliaries=(), verb=copula), "", [state], end)
        return None


def _is_action_on_object(tokens: Tokens, index: int) -> bool:
    is_gerund = tokens.at(index).form is Form.GERUND
    return is_gerund and tokens.at(index + 1).tag in (Tag.DETERMINER, Tag.NUMBER)


def _is_named_place(tokens: Tokens, index: int) -> bool:
    place = noun_phrase(tokens, index)
    return place is not None and place.head.tag in (Tag.NAME, Tag.NUMBER)
