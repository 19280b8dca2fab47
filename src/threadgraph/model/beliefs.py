"""Which facts are believed at a given time, given all their evidence. Pure."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from threadgraph.model import times
from threadgraph.model.nodes import Fact, Source

CURRENT, CONTRADICTED, SUPERSEDED, RETRACTED = "current", "contradicted", "superseded", "retracted"


class Weighed(NamedTuple):
    """A fact as the graph keeps it."""

    id: str
    claim: str
    """Shared with the fact that says the opposite."""
    subject: str
    predicate: str
    object: str
    sources: list[tuple[str, str, int]]
    """Node id, quote and instant, oldest first."""
    retracted_at: int | None


class Belief(NamedTuple):
    fact: Weighed
    status: str

    @property
    def weight(self) -> int:
        return len(self.fact.sources)

    def as_result(self) -> Fact:
        fact = self.fact
        sources = [
            Source(id=node_id.removeprefix("entry:"), quote=quote, timestamp=times.to_text(instant))
            for node_id, quote, instant in fact.sources
        ]
        return Fact(
            id=fact.id,
            subject=fact.subject,
            predicate=fact.predicate,
            object=fact.object,
            weight=self.weight,
            sources=sources,
            first_seen=sources[0].timestamp,
            last_seen=sources[-1].timestamp,
            status=self.status,
        )


def believed(
    facts: Iterable[Weighed], superseded_at: Mapping[str, int], as_of: int | None = None
) -> list[Belief]:
    """Heaviest first. A fact must come with its opposite, if it has one.

    Only a later denial of the very same claim contradicts a fact: "uses Redis" and "uses
    Postgres" both stand.
    """

    def had_happened(instant: int | None) -> bool:
        return instant is not None and (as_of is None or instant <= as_of)

    if as_of is not None:
        cut = (f._replace(sources=[s for s in f.sources if s[2] <= as_of]) for f in facts)
        facts = (fact for fact in cut if fact.sources)
    last_said: list[tuple[Weighed, int | None]] = []
    last_word: dict[str, int] = {}
    for fact in facts:
        standing = (
            at for node_id, _, at in fact.sources if not had_happened(superseded_at.get(node_id))
        )
        latest = max(standing, default=None)
        last_said.append((fact, latest))
        if latest is not None and not had_happened(fact.retracted_at):
            last_word[fact.claim] = max(latest, last_word.get(fact.claim, latest))

    def status(fact: Weighed, latest: int | None) -> str:
        if had_happened(fact.retracted_at):
            return RETRACTED
        if latest is None:
            return SUPERSEDED
        return CONTRADICTED if latest < last_word[fact.claim] else CURRENT

    beliefs = [Belief(fact, status(fact, latest)) for fact, latest in last_said]
    return sorted(beliefs, key=lambda b: (-b.weight, b.fact.sources[0][2], b.fact.id))
