"""Deriving Fact and Entity nodes from the journal's evidence."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from threadgraph.model import journal, records, times
from threadgraph.model.beliefs import Sighting, Weighed
from threadgraph.model.claims import Claim
from threadgraph.model.records import Record
from threadgraph.store import knowledge
from threadgraph.store.graph import Graph, batches
from threadgraph.sync.fact_identity import Name, Rulings, name_of
from threadgraph.text import terms


class _Assertion(NamedTuple):
    fact_id: str
    instant: int
    source: str
    quote: str
    subject: str
    predicate: str
    object: str
    stated: str


def settle(graph: Graph, arrived: Collection[str], forgotten: Sequence[str]) -> None:
    """Bring the facts up to date with these new, reworded and forgotten nodes."""
    if not knowledge.label_counts(graph).get("Note"):
        return
    if forgotten:
        graph.write("knowledge/drop_sources", ids=forgotten)
    notes = knowledge.rulings(graph)
    rulings = Rulings(notes)
    sources = {node_id for node_id in arrived if node_id.startswith(("entry:", "record:"))}
    sources |= _follow_rulings(graph, notes, arrived)
    for batch in batches(sorted(sources), 500):
        if rows := graph.value("knowledge/evidence", ids=batch):
            graph.write("knowledge/assert", **_plan_assertions(rows, rulings))
    for batch in batches(graph.value("knowledge/unweighed"), 500):
        found = sorted(_Assertion(*row) for row in graph.value("knowledge/assertions", ids=batch))
        by_fact = {key: list(group) for key, group in groupby(found, lambda each: each.fact_id)}
        graph.write(
            "knowledge/weigh", facts=[_weigh(id, by_fact.get(id, []), rulings) for id in batch]
        )
    if forgotten:
        graph.write("knowledge/prune")
    graph.write("knowledge/name_entities")


def _follow_rulings(graph: Graph, notes: list[Record], arrived: Collection[str]) -> set[str]:
    """Flag the facts that new retractions bear on. Returns the sources that new aliases do."""
    new = [note for note in notes if note.id in arrived]
    aliases = [note.line for note in notes if note.kind in journal.NAMINGS] if new else []
    keys = sorted(
        {name_of(line[side]).index_key for line in aliases for side in ("alias", "entity")}
    )
    retractions = (note for note in new if note.kind in (journal.RETRACT, journal.REINSTATE))
    if claims := [claim for note in retractions for claim in note.line["claims"]]:
        graph.write("knowledge/flag_ruled", claims=claims, keys=keys)
    if any(note.kind in journal.NAMINGS for note in new):
        return set(graph.value("knowledge/sources_about", keys=keys))
    return set()


def _plan_assertions(rows: Iterable[list[Any]], rulings: Rulings) -> dict[str, Any]:
    sources, assertions, facts = [], [], {}
    entities: dict[str, Name] = {}
    for _, key, wording, lines in rows:
        evidence = [note for note in knowledge.parse_lines(lines) if note.line["of"] == wording]
        sources.append([key, sorted({f"{note.line['extractor']}:{wording}" for note in evidence})])
        claims = (claim for note in _newest(evidence) for claim in journal.claims_in(note))
        for found, claim in rulings.last_words(claims):
            ends = [(name.index_key, name) for name in (found.subject, found.object)]
            entities.update(ends)
            facts[found.fact_id] = [found.fact_id, *(index_key for index_key, _ in ends)]
            said = claim._replace(subject=found.subject.label, object=found.object.label)
            assertions.append([key, found.fact_id, said._asdict() | {"stated": found.stated}])
    return {
        "sources": sources,
        "entities": [
            [key, name.node_id, terms.query_terms(name.label)] for key, name in entities.items()
        ],
        "facts": list(facts.values()),
        "assertions": assertions,
    }


def _newest(evidence: list[Record]) -> list[Record]:
    """The evidence from the newest version of each extractor."""
    versions = {note.id: journal.extractor_version(note.line["extractor"]) for note in evidence}
    newest = dict(sorted(versions.values())).items()
    return [note for note in records.in_order(evidence) if versions[note.id] in newest]


def _weigh(fact_id: str, found: list[_Assertion], rulings: Rulings) -> dict[str, Any]:
    row: dict[str, Any] = {"id": fact_id, "asserted": len(found), "weight": 0}
    if not found:
        return row | {"packed": None, "sightings": None}
    first = found[0]
    sightings = list({each.source: _sighting(each, rulings) for each in found}.values())
    retracted_at = rulings.retracted_at([fact_id, *(each.stated for each in found)])
    fact = Weighed(fact_id, first.subject, first.predicate, first.object, retracted_at)
    fact = fact.seen_in(sightings)
    return row | {
        **{name: getattr(fact, name) for name in ("subject", "predicate", "object", "weight")},
        "instant": fact.first_at,
        "first_seen": times.to_text(fact.first_at),
        "last_seen": times.to_text(fact.last_at),
        "retracted_at": retracted_at,
        "rivals": fact.rivals or None,
        "packed": records.encode(fact),
        "sightings": records.encode(sightings),
    }


def _sighting(said: _Assertion, rulings: Rulings) -> Sighting:
    claim = Claim(said.subject, said.predicate, said.object, said.quote)
    return Sighting(said.instant, said.source, said.quote, rulings.rival_of(said.fact_id, claim))
