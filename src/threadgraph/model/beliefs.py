"""Which facts are believed at a given time, given their evidence. Pure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from threadgraph.model import times
from threadgraph.model.nodes import Fact, Source

CURRENT, CONTRADICTED, SUPERSEDED, RETRACTED = "current", "contradicted", "superseded", "retracted"

Sighting = tuple[int, str, str]
"""A source's instant, its node id, and its quote. They sort oldest first."""


class Weighed(NamedTuple):
    """A fact in brief. Its size does not grow with its weight."""

    id: str
    subject: str
    predicate: str
    object: str
    retracted_at: int | None
    weight: int = 0
    first_at: int = 0
    first_source: str = ""
    last_at: int = 0
    last_source: str = ""

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"

    @property
    def last_date(self) -> str:
        return times.to_text(self.last_at)[:10]

    def seen_in(self, sightings: Sequence[Sighting]) -> "Weighed":
        first, last = sightings[0], sightings[-1]
        return Weighed(*self[:5], len(sightings), first[0], first[1], last[0], last[1])


class Belief(NamedTuple):
    fact: Weighed
    status: str
    sightings: Sequence[Sighting]
    """Empty unless they were asked for."""

    def as_result(self) -> Fact:
        fact = self.fact
        sources = [
            Source(id=node_id.removeprefix("entry:"), quote=quote, timestamp=times.to_text(instant))
            for instant, node_id, quote in self.sightings
        ]
        return Fact(
            id=fact.id,
            subject=fact.subject,
            predicate=fact.predicate,
            object=fact.object,
            weight=fact.weight,
            sources=sources,
            first_seen=times.to_text(fact.first_at),
            last_seen=times.to_text(fact.last_at),
            status=self.status,
        )


def fact_id(claim: str, *, negated: bool) -> str:
    return f"fact:{claim[:12]}{'n' if negated else ''}"


def opposite(fact_id: str) -> str:
    return fact_id[:-1] if fact_id.endswith("n") else f"{fact_id}n"


def believed(
    facts: Iterable[Weighed],
    sightings: Mapping[str, Sequence[Sighting]],
    superseded_at: Mapping[str, int],
    as_of: int | None = None,
) -> list[Belief]:
    """Heaviest first. A fact must come with its opposite, if it has one.

    It must also come with its sightings if its last source is superseded, or `as_of` is given.
    Only a later denial of the very same claim contradicts a fact: "uses Redis" and "uses
    Postgres" both stand.
    """

    def had_happened(instant: int | None) -> bool:
        return instant is not None and (as_of is None or instant <= as_of)

    def latest_standing(fact: Weighed) -> tuple[int, str] | None:
        seen = sightings.get(fact.id) or [(fact.last_at, fact.last_source, "")]
        for instant, source, _ in reversed(seen):
            if not had_happened(superseded_at.get(source)):
                return instant, source
        return None

    def status(fact: Weighed) -> str:
        if fact.id not in last_word:
            return RETRACTED
        if (said := last_word[fact.id]) is None:
            return SUPERSEDED
        denied = last_word.get(opposite(fact.id))
        return CONTRADICTED if denied and denied > said else CURRENT

    if as_of is not None:
        sightings = {key: [s for s in seen if s[0] <= as_of] for key, seen in sightings.items()}
        facts = (fact.seen_in(sightings[fact.id]) for fact in facts if sightings[fact.id])
    ordered = sorted(facts, key=lambda fact: (-fact.weight, fact.first_at, fact.id))
    last_word = {f.id: latest_standing(f) for f in ordered if not had_happened(f.retracted_at)}
    return [Belief(fact, status(fact), sightings.get(fact.id, ())) for fact in ordered]


def current(found: Iterable[Belief]) -> list[Weighed]:
    return [belief.fact for belief in found if belief.status == CURRENT]
