"""Deriving Fact and Entity nodes from the journal's evidence."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from threadgraph.model import journal, records, times
from threadgraph.model.beliefs import Weighed
from threadgraph.model.records import Record
from threadgraph.store import knowledge
from threadgraph.store.graph import Graph, batches
from threadgraph.sync.fact_identity import Rulings, name_of
from threadgraph.text import terms

IMPORTED = "import"
"""Stands as the extractor of a triple that came from another tool without its source."""


class _Assertion(NamedTuple):
    fact_id: str
    source: str
    instant: int
    quote: str
    subject: str
    predicate: str
    object: str
    stated: str
    extractor: str


def settle(graph: Graph, arrived: Collection[str], forgotten: Sequence[str]) -> None:
    """Bring the facts up to date with these new, reworded and forgotten nodes."""
    if not knowledge.label_counts(graph).get("Note"):
        return
    if forgotten:
        graph.write("knowledge/drop_sources", ids=forgotten)
    notes = knowledge.rulings(graph)
    rulings = Rulings(notes)
    sources = {node_id for node_id in arrived if node_id.startswith(("entry:", "record:"))}
    sources |= _ruled_sources(graph, notes, arrived)
    for batch in batches(sorted(sources), 500):
        if rows := graph.value("knowledge/evidence", ids=batch):
            graph.write("knowledge/assert", **_plan_assertions(rows, rulings))
    unweighed = graph.value("knowledge/unweighed")
    for batch in batches(unweighed, 500):
        found = sorted(_Assertion(*row) for row in graph.value("knowledge/assertions", ids=batch))
        by_fact = {key: list(group) for key, group in groupby(found, lambda each: each.fact_id)}
        graph.write(
            "knowledge/weigh", facts=[_weigh(id, by_fact.get(id, []), rulings) for id in batch]
        )
    if forgotten:
        graph.write("knowledge/prune")
    if unweighed or forgotten:
        graph.write("knowledge/name_entities")


def _ruled_sources(graph: Graph, notes: list[Record], arrived: Collection[str]) -> set[str]:
    new = [note for note in notes if note.id in arrived]
    if not new:
        return set()
    aliases = [note for note in notes if note.kind == journal.ALIAS]
    has_new_alias = any(note.kind == journal.ALIAS for note in new)
    named = [note.line[side] for note in aliases for side in ("alias", "entity") if has_new_alias]
    claims = [
        c for n in new if n.kind in (journal.RETRACT, journal.REINSTATE) for c in n.line["claims"]
    ]
    entities = [name_of(name).index_key for name in named]
    return set(graph.value("knowledge/ruled_sources", entities=entities, claims=claims))


def _plan_assertions(rows: Iterable[list[Any]], rulings: Rulings) -> dict[str, Any]:
    sources, facts = [], {}
    entities: dict[str, str] = {}
    assertions: dict[tuple[str, str], dict[str, str]] = {}
    for _, key, wording, lines in rows:
        evidence = _current_evidence(knowledge.parse_lines(lines), wording)
        sources.append([key, [f"{note.line['extractor']}:{wording}" for note in evidence]])
        for note in evidence:
            for claim in journal.claims_in(note):
                if (found := rulings.identify(claim)) is None:
                    continue
                ends = [found.subject.index_key, found.object.index_key]
                entities.update(
                    zip(ends, (found.subject.node_id, found.object.node_id), strict=True)
                )
                facts[found.fact_id] = [found.fact_id, found.claim, *ends]
                said = claim._replace(subject=found.subject.label, object=found.object.label)
                extra = {"stated": found.stated, "extractor": note.line["extractor"]}
                assertions.setdefault((key, found.fact_id), said._asdict() | extra)
    return {
        "sources": sources,
        "entities": list(entities.items()),
        "facts": list(facts.values()),
        "assertions": [[*ends, properties] for ends, properties in assertions.items()],
    }


def _current_evidence(notes: list[Record], wording: str) -> list[Record]:
    """Evidence of today's wording, from the newest version of each extractor, such as `rules/2`."""

    def version(note: Record) -> tuple[str, str]:
        family, _, number = note.line["extractor"].partition("/")
        return family, number.zfill(9)

    current = [note for note in records.in_order(notes) if note.line["of"] == wording]
    newest = dict(sorted(map(version, current)))
    return [note for note in current if version(note) in newest.items()]


def _weigh(fact_id: str, found: list[_Assertion], rulings: Rulings) -> dict[str, Any]:
    row: dict[str, Any] = {"id": fact_id, "asserted": len(found), "weight": 0}
    if not found:
        return row | {"packed": None, "terms": []}
    # An imported triple repeats what its episodes say, so it counts only when they are missing.
    counted = [each for each in found if each.extractor != IMPORTED] or found[:1]
    counted = sorted(
        {each.source: each for each in counted}.values(), key=lambda e: (e.instant, e.source)
    )
    first = counted[0]
    sources = [(each.source, each.quote, each.instant) for each in counted]
    retracted_at = rulings.retracted_at([fact_id, *(each.stated for each in found)])
    triple = {"subject": first.subject, "predicate": first.predicate, "object": first.object}
    weighed = Weighed(
        fact_id, fact_id.removesuffix("n"), **triple, sources=sources, retracted_at=retracted_at
    )
    return (
        row
        | triple
        | {
            "weight": len(sources),
            "first_seen": times.to_text(first.instant),
            "last_seen": times.to_text(counted[-1].instant),
            "retracted_at": retracted_at,
            "terms": terms.query_terms(" ".join(triple.values())),
            "packed": records.encode(weighed),
        }
    )
