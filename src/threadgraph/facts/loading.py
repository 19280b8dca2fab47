"""Loading facts from the graph with as much of their evidence as it takes to judge them."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from threadgraph.domain.facts import FactSummary
from threadgraph.facts import beliefs, endings
from threadgraph.facts.beliefs import Belief, Doubt, Ending
from threadgraph.facts.identity import Overrides
from threadgraph.storage.falkordb import fact_queries, journal_queries, standings
from threadgraph.storage.falkordb.fact_queries import Facts
from threadgraph.storage.falkordb.graph import Graph

_MANY_ENTRIES = 2000


def overrides(graph: Graph) -> Overrides:
    return Overrides(journal_queries.overrides(graph))


def all_beliefs(graph: Graph, as_of: int | None = None, *, quoted: bool = False) -> list[Belief]:
    """Judge every fact, heaviest first. With `quoted`, each comes with its observations."""
    quoted = quoted or as_of is not None
    return _judged(graph, fact_queries.all_facts(graph, quoted=quoted), as_of, quoted)


def current_beliefs(graph: Graph) -> list[FactSummary]:
    return beliefs.current(all_beliefs(graph))


def beliefs_without(graph: Graph, node_ids: Collection[str]) -> list[Belief]:
    """Judge every fact as if these sources had said nothing."""
    if not node_ids:
        return all_beliefs(graph)
    facts, observations = fact_queries.all_facts(graph, quoted=True)
    kept = {
        key: [s for s in seen if s.source not in node_ids] for key, seen in observations.items()
    }
    left = [fact.seen_in(kept[fact.id]) for fact in facts if kept.get(fact.id)]
    return _judged(graph, Facts(left, kept), None, quoted=True, ignoring=node_ids)


def beliefs_about(
    graph: Graph, entity: str, as_of: int | None = None, *, quoted: bool = False
) -> list[Belief]:
    quoted = quoted or as_of is not None
    return _among_rivals(graph, fact_queries.about(graph, entity, quoted=quoted), as_of, quoted)


def beliefs_by_id(graph: Graph, fact_ids: Iterable[str], *, quoted: bool = False) -> list[Belief]:
    wanted = set(fact_ids)
    both_sides = sorted({*wanted, *map(beliefs.opposite, wanted)})
    found = _among_rivals(graph, fact_queries.by_id(graph, both_sides, quoted=quoted), None, quoted)
    return [belief for belief in found if belief.fact.id in wanted]


def _among_rivals(graph: Graph, found: Facts, as_of: int | None, quoted: bool) -> list[Belief]:
    asked = {fact.id for fact in found.summaries}
    if others := {rival for fact in found.summaries for rival in fact.rivals} - asked:
        rivals = fact_queries.by_id(graph, sorted(others), quoted=quoted)
        found = Facts(found.summaries + rivals.summaries, found.observations | rivals.observations)
    return [belief for belief in _judged(graph, found, as_of, quoted) if belief.fact.id in asked]


def doubts(graph: Graph, sources: Collection[str] | None = None) -> dict[str, Doubt]:
    """The sources that are not current, by node id. It covers at least `sources`, or all."""
    entries = [each.removeprefix("entry:") for each in sources or () if each.startswith("entry:")]
    among = None if sources is None or len(entries) > _MANY_ENTRIES else entries
    judged = standings.not_current(graph, among)
    return {node_id: Doubt(each.standing, each.since) for node_id, each in judged.items()}


def endings_of(facts: Iterable[FactSummary], enders: Facts) -> dict[str, list[Ending]]:
    """The statements that end each fact, by its id. `enders` has the facts that end others."""
    by_key: dict[str, list[Ending]] = defaultdict(list)
    for fact in enders.summaries:
        for each in enders.observations[fact.id] if fact.retracted_at is None else ():
            if each.ends:
                by_key[each.ends].append(Ending(each.instant, each.source, fact.id))
    found = {}
    for fact in facts if by_key else ():
        listed = (each for key in endings.keys_of(fact) for each in by_key.get(key, ()))
        if ended := [each for each in listed if each.fact_id != fact.id]:
            found[fact.id] = ended
    return found


def _judged(
    graph: Graph, found: Facts, as_of: int | None, quoted: bool, ignoring: Collection[str] = ()
) -> list[Belief]:
    facts, observations = found
    ended = endings_of(facts, fact_queries.enders(graph)) if facts else {}
    ended = {key: [each for each in ended[key] if each.source not in ignoring] for key in ended}
    sources = {each.source for listed in ended.values() for each in listed}
    doubted = doubts(graph, sources | {fact.last_source for fact in facts})
    present = {fact.id for fact in facts}
    # A fact's last source settles it, unless that is in doubt, after `as_of`, or has a rival.
    doubtful = [
        f.id
        for f in facts
        if as_of is not None or f.last_source in doubted or not present.isdisjoint(f.rivals)
    ]
    if doubtful and not quoted:
        observations = fact_queries.by_id(graph, doubtful, quoted=True).observations
    doubted |= doubts(graph, {e.source for key in doubtful for e in observations.get(key, ())})
    return beliefs.believed(facts, observations, doubted, as_of, ended)
