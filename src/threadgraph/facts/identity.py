"""When two claims are one fact, given the aliases and retractions that people have declared."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from threadgraph.domain import journal
from threadgraph.domain.claims import Claim
from threadgraph.domain.records import Record
from threadgraph.facts import beliefs
from threadgraph.facts.extraction import names
from threadgraph.values import ids

_LONGEST_NAME = 300
_MOST_WORDS = 60
_SCOPE = re.compile(
    r" (?:for|in|on|as|at|with|during|under) .+?"
    r"(?=[.,;:!)]*\Z|[.,;:!] | \(| [-–—] | (?:and|but|because|so|since|after|which|instead)\b)",
    re.IGNORECASE,
)


class Name(NamedTuple):
    key: str
    label: str

    @property
    def node_id(self) -> str:
        return f"entity:{self.key}"

    @property
    def index_key(self) -> str:
        """The key's digest, which is indexed because the engine's index misses some free text."""
        return ids.digest(self.key)


class Identity(NamedTuple):
    fact_id: str
    stated: str
    """The id of its own words, with no alias and no plural resolved. Retractions name it."""
    subject: Name
    object: Name


@lru_cache(maxsize=1 << 16)
def name_of(text: str) -> Name:
    return Name(names.entity_key(text[:_LONGEST_NAME]), names.entity_label(text[:_LONGEST_NAME]))


_stance = lru_cache(maxsize=4096)(names.stance)


def _id_of(subject: str, relation: str, obj: str, negated: bool) -> str:
    return beliefs.fact_id(ids.digest(subject, relation, obj), negated=negated)


@lru_cache(maxsize=1 << 16)
def _as_stated(text: str) -> str:
    return names.caseless(text[:_LONGEST_NAME])


class Overrides:
    def __init__(self, in_order: Iterable[Record] = ()) -> None:
        self._labels: dict[str, str] = {}
        self._main_name: dict[str, Name] = {}
        self._retracted_at: dict[str, int] = {}
        for event in in_order:
            if event.kind in journal.NAMINGS:
                apply = self._add_alias if event.kind == journal.ALIAS else self._remove_alias
                apply(name_of(event.line["alias"]), name_of(event.line["entity"]))
            elif event.kind == journal.RETRACT:
                for claim in event.line["claims"]:
                    self._retracted_at.setdefault(claim, event.time)
            elif event.kind == journal.REINSTATE:
                for claim in event.line["claims"]:
                    self._retracted_at.pop(claim, None)

    def entity(self, text: str) -> Name:
        name = name_of(text)
        return self._main_name.get(name.key, name)

    def aliases(self) -> list[tuple[str, Name]]:
        """Each other name, with the main one that it stands for."""
        named = ((key, label, self._main_name[key]) for key, label in self._labels.items())
        return [(label, main) for key, label, main in named if key != main.key]

    def aliases_of(self, key: str) -> list[str]:
        return sorted(label for label, main in self.aliases() if main.key == key)

    def identify(self, claim: Claim) -> Identity | None:
        subject, obj = self.entity(claim.subject), self.entity(claim.object)
        relation, negated = _stance(claim.predicate)
        if not (subject.key and obj.key and relation):
            return None
        stated = _id_of(_as_stated(claim.subject), relation, _as_stated(claim.object), negated)
        return Identity(_id_of(subject.key, relation, obj.key, negated), stated, subject, obj)

    def final_claims(self, claims: Iterable[Claim]) -> list[tuple[Identity, Claim]]:
        """One source's claims, each fact once. Of a claim and its denial, the later stands."""
        said: dict[str, tuple[Identity, Claim]] = {}
        for claim in claims:
            if found := self.identify(claim):
                said.pop(beliefs.opposite(found.fact_id), None)
                said.setdefault(found.fact_id, (found, claim))
        return list(said.values())

    def rival_of(self, fact_id: str, claim: Claim) -> str:
        """For a denial with a scope, the fact without it. For a fact, the denial in its scope."""
        subject, predicate, obj, quote, _ = claim
        if beliefs.is_denial(fact_id):
            scope = _SCOPE.search(obj)
            other = obj[: scope.start()] if scope else None
        else:
            _, found, rest = names.caseless(quote).partition(_as_stated(obj))
            scope = _SCOPE.match(rest) if found else None
            other = obj + scope[0] if scope else None
        counterpart = self.id_of(subject, predicate, other) if other else None
        return beliefs.opposite(counterpart) if counterpart else ""

    def id_of(self, subject: str, predicate: str, obj: str) -> str | None:
        found = self.identify(Claim(subject, predicate, obj, ""))
        return found.fact_id if found else None

    def possible_ids(self, sentence: str) -> Iterator[str]:
        """The id of each fact that a sentence could be, wherever its predicate starts and ends."""
        words = sentence.split()
        if len(words) > _MOST_WORDS:
            return
        for start, end in combinations(range(1, len(words)), 2):
            parts = (words[:start], words[start:end], words[end:])
            subject, predicate, obj = (" ".join(part) for part in parts)
            if found := self.identify(Claim(subject, predicate, obj, "")):
                yield from {found.fact_id, found.stated}

    def retracted_at(self, fact_ids: Iterable[str]) -> int | None:
        instants = (self._retracted_at[each] for each in fact_ids if each in self._retracted_at)
        return min(instants, default=None)

    def _add_alias(self, alias: Name, entity: Name) -> None:
        main, joined = self.entity(entity.label), self.entity(alias.label)
        if main.key == joined.key:
            return
        self._main_name = {k: main if v == joined else v for k, v in self._main_name.items()}
        self._main_name |= {alias.key: main, joined.key: main, main.key: main}
        self._labels = {alias.key: alias.label, joined.key: joined.label} | self._labels

    def _remove_alias(self, alias: Name, entity: Name) -> None:
        """Part an alias from its entity. The entity's other names stay together."""
        main = self.entity(alias.label)
        if alias.key == entity.key or main.key != self.entity(entity.label).key:
            return
        staying = entity if main.key == alias.key else main
        self._main_name = {k: staying if v == main else v for k, v in self._main_name.items()}
        del self._main_name[alias.key]
        self._labels.pop(alias.key, None)


NO_OVERRIDES = Overrides()
