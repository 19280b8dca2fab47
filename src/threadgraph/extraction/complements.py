"""What follows a verb: the objects, and the words that complete the predicate."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from threadgraph.extraction import vocabulary
from threadgraph.extraction.noun_phrases import (
    OF,
    Phrase,
    noun_phrase,
    noun_phrase_list,
    starts_infinitive,
    with_restriction,
)
from threadgraph.extraction.specificity import is_specific_object
from threadgraph.extraction.tagging import Form, Tag
from threadgraph.extraction.tokens import Tokens
from threadgraph.extraction.verb_groups import VerbGroup
from threadgraph.extraction.vocabulary import FREQUENCIES, PARTICLES, phrases, words

_QUALIFIERS = vocabulary.PREPOSITIONS - PARTICLES - {"since", "despite", "like"}
_LINKING_VERBS = words("be become remain stay")
_CONTRASTS = phrases("instead of, rather than, , not, and not")

_TRAILING_CLAUSES = words("using including plus via since")
# With these, the object alone is not what is said: 'makes X slow', 'gets X to run'.
_LIGHT_VERBS = words("make get do")


class Complement(NamedTuple):
    verb: VerbGroup
    link: str
    """The words between the verb and the objects: 'on', 'sessions in'."""
    objects: list[Phrase]
    end: int
    rejected: Phrase | None = None
    """The B of 'A instead of B'."""

    @property
    def predicate(self) -> str:
        return f"{self.verb.wording()} {self.link}".rstrip().lower()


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
        if self._verb.lemma in vocabulary.INCOMPLETE_VERBS and not self._verb.is_passive:
            return None
        if tokens.at(start).word in ("no", "neither") and not self._verb.negation:
            self._verb = self._verb._replace(negation="not")
            start += 1
        if self._verb.lemma in _LINKING_VERBS and not self._verb.is_passive:
            found = self._description(start) or self._objects(start)
        else:
            found = self._objects(start) or self._bare_state(start)
        return self._closed(found) if found else None

    def _description(self, start: int) -> Complement | None:
        """'is idle at dawn', 'is fast and small', 'is faster than X'."""
        tokens = self._tokens
        index = start + (tokens.at(start).word in ("too", "more", "less"))
        adjective = tokens.at(index)
        if adjective.tag is not Tag.ADJECTIVE and adjective.word not in ("down", "up", "off"):
            return None
        if adjective.word in ("able", "unable") and tokens.at(index + 1).word == "to":
            return self._listed(tokens.words(index, 3), index + 3, OF)
        if noun_phrase(tokens, start) or starts_infinitive(tokens, index + 1):
            return None
        is_comparison = tokens.at(index + 1).word == "than"
        if is_comparison or tokens.words(index, 2) in vocabulary.COMPLETED_ADJECTIVES:
            return self._listed(tokens.words(start, index + 2 - start), index + 2, OF)
        found, end = [], index + 1
        while tokens.at(end).word in (",", "and") and tokens.at(end + 1).tag is Tag.ADJECTIVE:
            if noun_phrase(tokens, end + 1):
                break
            found.append(Phrase(tokens.between(start, end), tokens[end - 1], end))
            start, end = end + 1, end + 2
        head = tokens[end - 1]
        while tokens.at(end).word in _QUALIFIERS and not self._is_closer(end):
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
        if tokens.at(index).word == "only" and index == start and not verb.negation:
            start = index = index + 1
        if starts_infinitive(tokens, index):
            return self._infinitive(start, index)
        if tokens.at(index).tag is Tag.PREPOSITION and not self._is_amount(index):
            if self._is_closer(index) or (verb.lemma, tokens[index].word) in (
                ("be", "as"),
                ("read", "as"),
            ):
                return None
            index += 1
            is_gerund = tokens.at(index).form is Form.GERUND and tokens[index].tag is Tag.VERB
            if is_gerund and tokens.at(index + 1).tag is Tag.DETERMINER:
                return None
        elif verb.is_passive and verb.lemma not in (
            "call",
            "name",
            "rename",
            "grant",
            "elect",
            "give",
        ):
            return self._objects_of_schedule(start)
        elif index == start and (placed := self._placement(start)):
            return placed
        return self._listed(tokens.words(start, index - start), index, self._attachments(index))

    def _objects_of_schedule(self, start: int) -> Complement | None:
        return self._listed("", start, OF) if self._tokens.at(start).word == "every" else None

    def _is_amount(self, index: int) -> bool:
        pair = f"{self._verb.lemma} {self._tokens[index].word}"
        is_completed = pair in vocabulary.PREPOSITIONAL_VERBS
        return not is_completed and noun_phrase(self._tokens, index) is not None

    def _infinitive(self, start: int, to: int) -> Complement | None:
        """'fails to parse X' and 'is used to sign X' are facts; most infinitives are aims."""
        verb = self._verb
        if verb.lemma == "use" if verb.is_passive else verb.lemma in vocabulary.ACHIEVING_VERBS:
            end = to + 2 + (self._tokens.at(to + 2).tag is Tag.PREPOSITION)
            return self._listed(self._tokens.words(start, end - start), end, self._attachments(end))
        return None

    def _placement(self, start: int) -> Complement | None:
        """'stores sessions in Redis' is about Redis, so the sessions join the predicate."""
        tokens = self._tokens
        thing = noun_phrase(tokens, start)
        if self._verb.lemma not in vocabulary.PLACING_VERBS or thing is None:
            return None
        place = tokens.at(thing.end).word
        if place not in vocabulary.PLACES or starts_infinitive(tokens, thing.end):
            return None
        if thing.is_named or len(thing.tokens) > 4 or self._is_closer(thing.end):
            return None
        if not is_specific_object(thing):
            return None
        text = thing.text.removeprefix("its ").removeprefix("their ")
        return self._listed(f"{text} {place}", thing.end + 1, OF | {"to"})

    def _attachments(self, start: int) -> frozenset[str]:
        """A qualifier is dropped only where the rest stays true and still says something."""
        verb, bare = self._verb, noun_phrase(self._tokens, start)
        if verb.negation:
            return _QUALIFIERS
        if self._tokens.at(start - 1).word == "from":
            return OF | {"to"}
        if verb.lemma in _LINKING_VERBS or verb.lemma in vocabulary.PLACING_VERBS:
            return _QUALIFIERS if start == verb.end else OF
        stands_alone = verb.lemma in vocabulary.RELATION_VERBS or (bare and bare.is_named)
        return OF if stands_alone or start > verb.end else _QUALIFIERS

    def _listed(self, link: str, start: int, attach: frozenset[str]) -> Complement | None:
        tokens = self._tokens
        closers = (i for i in range(start + 1, len(tokens)) if self._is_closer(i))
        tokens = tokens.between(0, next(closers, len(tokens)))
        found = noun_phrase_list(tokens, start, attach, self._starts_statement)
        if not found:
            return None
        last = found[-1]
        is_kind = last.determiner in ("a", "an") or self._verb.lemma in _LINKING_VERBS
        if not is_kind and last.head.tag is not Tag.NAME:
            found[-1] = with_restriction(tokens, last) or last
        end = found[-1].end
        # Perhaps a list that never closes: 'covers A, B, C'.
        if (
            tokens.at(end).word == ","
            and tokens.at(end + 1).tag is last.head.tag is Tag.NAME
            and not self._starts_statement(end + 1)
        ):
            return None
        if len(found) > 1:
            conjunction = tokens[end - len(found[-1].tokens) - 1].word
            is_choice = conjunction == "or" and not self._verb.negation
            is_qualified = any(t.tag is Tag.PREPOSITION for t in found[0].tokens[1:])
            if is_choice or is_qualified or link.endswith("between"):
                found = [Phrase(tokens.between(start, end), found[0].head, end)]
            elif " " in link and tokens.at(end).word == link.rpartition(" ")[2]:
                found = found[:1]  # 'keeps users in Postgres and sessions in Redis'
        return Complement(self._verb, link, found, end)

    def _bare_state(self, start: int) -> Complement | None:
        """'runs nightly', 'runs twice a day', 'is deprecated'."""
        tokens, verb = self._tokens, self._verb
        word = tokens.at(start).word
        period = noun_phrase(tokens, start + 1) if word in ("once", "twice") else None
        if word in FREQUENCIES or period:
            end = period.end if period else start + 1
            return Complement(
                verb, "", [Phrase(tokens.between(start, end), tokens[start], end)], end
            )
        is_last = start == len(tokens) or word in (",", "and") or self._is_closer(start)
        if verb.is_passive and is_last and len(verb.auxiliaries) == 1 and not verb.has_manner:
            end = start + 2 if tokens.words(start, 2) == "by default" else start
            copula = replace(verb.verb, word=verb.auxiliaries[0], tag=Tag.AUXILIARY)
            state = Phrase(tokens.between(start - 1, end), verb.verb, end)
            return Complement(verb._replace(auxiliaries=(), verb=copula), "", [state], end)
        return None

    def _is_closer(self, index: int) -> bool:
        return self._tokens.words(index, 2) in vocabulary.IDIOMS

    def _closed(self, found: Complement) -> Complement | None:
        """The complement, if the words after it leave its meaning alone."""
        tokens, end, verb = self._tokens, found.end, found.verb
        contrast = end + (tokens.words(end, 2) in (", instead", ", rather"))
        if tokens.words(contrast, 2) in _CONTRASTS and not verb.negation:
            start = contrast + 2 + (tokens.at(contrast + 2).word == found.link != "")
            rejected = noun_phrase(tokens, start)
            is_whole = rejected and (
                rejected.end == len(tokens) or tokens[rejected.end].word == ","
            )
            is_action = tokens.at(start).form is Form.GERUND
            return found._replace(rejected=rejected if is_whole and not is_action else None)
        while tokens.at(end).tag is Tag.ADVERB or tokens.at(end).word in FREQUENCIES:
            word = tokens[end].word
            if word in PARTICLES or word in ("only", "not"):
                return None
            if verb.negation and word not in ("anymore", "yet", "either", "now", "today"):
                return None
            end += 1
        return found if end == len(tokens) or self._may_drop_from(end, found) else None

    def _may_drop_from(self, index: int, found: Complement) -> bool:
        tokens, verb, last = self._tokens, found.verb, found.objects[-1]
        token = tokens[index]
        if token.word in (",", "and") or self._is_closer(index):
            return True
        if verb.negation or (verb.lemma in _LIGHT_VERBS and not verb.is_passive and not found.link):
            return tokens.words(index, 2) == "any more"
        if starts_infinitive(tokens, index):
            return verb.lemma not in vocabulary.CONTROL_VERBS | _LINKING_VERBS or last.is_named
        if token.tag is Tag.PREPOSITION:
            is_cut_short = token.word in OF | PARTICLES | {"than", "between"}
            return not is_cut_short and (last.is_named or self._has_qualifier(index))
        if token.word in _TRAILING_CLAUSES or token.word in ("every", "where"):
            return True
        # 'drops jobs that fail' does not say 'drops jobs'; 'is a proxy that ...' is still a proxy.
        is_relative = token.word in ("that", "which", "who") or (
            Form.PARTICIPLE in token.form and tokens.at(index + 1).tag is Tag.PREPOSITION
        )
        return is_relative and (last.determiner in ("a", "an") or last.head.tag is Tag.NAME)

    def _has_qualifier(self, index: int) -> bool:
        qualifier = noun_phrase(self._tokens, index + 1)
        return qualifier is not None or self._tokens.at(index + 1).form is Form.GERUND
