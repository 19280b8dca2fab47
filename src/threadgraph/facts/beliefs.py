"""Which facts are believed at a given time, given their evidence. Pure."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.domain.facts import FactSummary, Observation
from threadgraph.results.nodes import Fact, Source
from threadgraph.values import times

CURRENT, CONTRADICTED, RETRACTED = standing.CURRENT, "contradicted", "retracted"


class Doubt(NamedTuple):
    """The standing of a source that is not current, and since when it has had it."""

    standing: str
    since: int


class Ending(NamedTuple):
    """A statement that ends the earlier facts with some keys."""

    instant: int
    source: str
    fact_id: str


class Belief(NamedTuple):
    fact: FactSummary
    status: str
    observations: Sequence[Observation]
    """What its sources said. This is empty unless they were asked for."""
    standing: str = CURRENT
    """The standing of the source that its status rests on."""

    def as_result(self) -> Fact:
        fact = self.fact
        sources = [
            Source(id=node_id.removeprefix("entry:"), quote=quote, timestamp=times.to_text(instant))
            for instant, node_id, quote, *_ in self.observations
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
            standing=self.standing,
            is_given=fact.is_given,
            reason=next((each.reason for each in reversed(self.observations) if each.reason), ""),
        )


def fact_id(claim: str, *, negated: bool) -> str:
    """A denial has its claim's id with an `n` added. Stores and `conflicts.cypher` rely on that."""
    return f"fact:{claim[:12]}{'n' if negated else ''}"


def is_denial(fact_id: str) -> bool:
    return fact_id.endswith("n")


def opposite(fact_id: str) -> str:
    return fact_id[:-1] if is_denial(fact_id) else f"{fact_id}n"


def believed(
    facts: Iterable[FactSummary],
    observations: Mapping[str, Sequence[Observation]],
    doubts: Mapping[str, Doubt],
    as_of: int | None = None,
    endings: Mapping[str, Sequence[Ending]] | None = None,
) -> list[Belief]:
    """Judge facts, given ones first and then the heaviest. Each needs its opposite and its rivals.

    A fact also needs its observations if it has a rival, if its last source is in doubt, or
    if `as_of` is given. `endings` is by fact. Only a later denial of the very same claim, or an
    ending, contradicts a fact: "uses Redis" and "uses Postgres" both stand.
    """

    def had_happened(instant: int | None) -> bool:
        return instant is not None and (as_of is None or instant <= as_of)

    def standing_of(source: str) -> str:
        doubt = doubts.get(source)
        return doubt.standing if doubt and had_happened(doubt.since) else CURRENT

    def in_force(fact: FactSummary) -> list[Observation]:
        seen = observations.get(fact.id) or [Observation(fact.last_at, fact.last_source)]
        return [each for each in seen if standing_of(each.source) in standing.IN_FORCE]

    def is_answered(fact_id: str, said: Observation) -> bool:
        in_scope = statements.get(said.rival, [])
        if is_denial(fact_id):
            in_scope = [each for each in in_scope if each.rival == fact_id]
        replies = statements.get(opposite(fact_id), [])[-1:] + in_scope[-1:]
        ended = [
            each[:2]
            for each in (endings or {}).get(fact_id, ())
            if had_happened(each.instant) and standing_of(each.source) in standing.IN_FORCE
        ]
        return any(reply > said[:2] for reply in [*(each[:2] for each in replies), *ended])

    def status(fact: FactSummary) -> str:
        if fact.id not in statements:
            return RETRACTED
        if not (said := statements[fact.id]):
            return standing_of(fact.last_source)
        is_denied = all(is_answered(fact.id, each) for each in reversed(said))
        return CONTRADICTED if is_denied else CURRENT

    if as_of is not None:
        observations = {
            key: [s for s in seen if s.instant <= as_of] for key, seen in observations.items()
        }
        facts = (fact.seen_in(observations[fact.id]) for fact in facts if observations[fact.id])
    ordered = sorted(
        facts, key=lambda fact: (not fact.is_given, -fact.weight, fact.first_at, fact.id)
    )
    statements = {f.id: in_force(f) for f in ordered if not had_happened(f.retracted_at)}
    last = {
        f.id: said[-1].source if (said := statements.get(f.id)) else f.last_source for f in ordered
    }
    return [
        Belief(f, status(f), observations.get(f.id, ()), standing_of(last[f.id])) for f in ordered
    ]


def current(found: Iterable[Belief]) -> list[FactSummary]:
    return [belief.fact for belief in found if belief.status == CURRENT]
