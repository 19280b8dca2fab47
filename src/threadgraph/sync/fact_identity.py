"""When two claims are one fact, given the aliases and retractions that people have declared."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from threadgraph.extraction import names
from threadgraph.model import ids, journal
from threadgraph.model.claims import Claim
from threadgraph.model.records import Record

_LONGEST_NAME = 300


class Name(NamedTuple):
    key: str
    label: str

    @property
    def node_id(self) -> str:
        return f"entity:{self.key}"

    @property
    def index_key(self) -> str:
        """A digest, because the engine's index misses some free text."""
        return ids.digest(self.key)


class Identity(NamedTuple):
    fact_id: str
    claim: str
    """Shared with the opposite fact."""
    stated: str
    """The id that the fact would have without any alias."""
    subject: Name
    object: Name


@lru_cache(maxsize=1 << 16)
def name_of(text: str) -> Name:
    return Name(names.entity_key(text[:_LONGEST_NAME]), names.entity_label(text[:_LONGEST_NAME]))


_stance = lru_cache(maxsize=4096)(names.stance)


class Rulings:
    def __init__(self, in_order: Iterable[Record] = ()) -> None:
        self._labels: dict[str, str] = {}
        self._main_name: dict[str, Name] = {}
        self._retracted_at: dict[str, int] = {}
        for note in in_order:
            if note.kind == journal.ALIAS:
                self._add_alias(name_of(note.line["alias"]), name_of(note.line["entity"]))
            elif note.kind == journal.RETRACT:
                self._retracted_at = (
                    dict.fromkeys(note.line["claims"], note.instant) | self._retracted_at
                )
            elif note.kind == journal.REINSTATE:
                for claim in note.line["claims"]:
                    self._retracted_at.pop(claim, None)

    def entity(self, text: str) -> Name:
        name = name_of(text)
        return self._main_name.get(name.key, name)

    def aliases_of(self, key: str) -> list[str]:
        return sorted(
            label
            for alias, label in self._labels.items()
            if alias != key and self._main_name[alias].key == key
        )

    def identify(self, claim: Claim) -> Identity | None:
        subject, obj = self.entity(claim.subject), self.entity(claim.object)
        relation, negated = _stance(claim.predicate)
        if not (subject.key and obj.key and relation):
            return None
        shared = ids.digest(subject.key, relation, obj.key)
        unaliased = (name_of(claim.subject).key, relation, name_of(claim.object).key)
        stated = ids.digest(*unaliased) if self._main_name else shared
        return Identity(_fact_id(shared, negated), shared, _fact_id(stated, negated), subject, obj)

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


def _fact_id(claim: str, negated: bool) -> str:
    return f"fact:{claim[:12]}{'n' if negated else ''}"
