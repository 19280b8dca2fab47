"""The journal and its facts in the graph."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from threadgraph.model import beliefs, journal, records
from threadgraph.model.beliefs import Belief, Sighting, Weighed
from threadgraph.model.records import Record
from threadgraph.model.union import Log
from threadgraph.store.graph import Graph, batches

JOURNAL = "#journal"
"""Stands for the journal where a thread's key is expected. No topic has this form."""

_MANY_ENTRIES = 2000
_ALL, _BY_ID = "knowledge/all_facts", "knowledge/facts_by_id"


def parse_lines(lines: Sequence[str]) -> list[Record]:
    return [Record.of(line) for line in _parse(lines)]


def find_record(graph: Graph, record_id: str) -> Record | None:
    """An episode or a lesson, by its id without the prefix."""
    return next(iter(parse_lines(graph.value("knowledge/record", id=f"record:{record_id}"))), None)


def load_journal(graph: Graph) -> tuple[Log, dict[str, str]]:
    lines, homes = graph.row("knowledge/journal")
    log = {record.id: record for record in parse_lines(lines)}
    return log, dict(zip(log, homes, strict=True))


def commit_journal(
    graph: Graph, new: Sequence[Record], home: str, *, pending: bool, are_fresh: bool = False
) -> int:
    """Returns by how much it raised the journal's version.

    `are_fresh` says that no evidence can be waiting for these lines, so they leave no work.
    """
    parts = list(batches(new, 500))
    for batch in parts:
        notes = [record for record in batch if record.kind != records.RECORD]
        graph.write(
            "knowledge/commit_journal",
            records=[_record_row(record) for record in batch if record.kind == records.RECORD],
            notes=[_note_row(note) for note in notes],
            arrived=[] if are_fresh else [_affected_by(record) for record in batch],
            forgotten=sorted(journal.forgotten_sources(notes)),
            pending=[graph.checkout] if pending else [],
            home=home,
            key=JOURNAL,
        )
    return len(parts)


def journal_version(graph: Graph) -> int:
    return int(graph.value("knowledge/version"))


def rulings(graph: Graph) -> list[Record]:
    return records.in_order(parse_lines(graph.value("knowledge/rulings", source=journal.RULINGS)))


def label_counts(graph: Graph) -> dict[str, int]:
    return dict(graph.value("threads/counts"))


def all_beliefs(graph: Graph, as_of: int | None = None, *, quoted: bool = False) -> list[Belief]:
    """Heaviest first. With `quoted`, each comes with its sightings."""
    return _believed(graph, _ALL, as_of, quoted)


def current_beliefs(graph: Graph) -> list[Weighed]:
    return beliefs.current(all_beliefs(graph))


def beliefs_about(
    graph: Graph, entity: str, as_of: int | None = None, *, quoted: bool = False
) -> list[Belief]:
    return _believed(graph, "knowledge/facts_about", as_of, quoted, key=entity)


def beliefs_by_id(graph: Graph, fact_ids: Iterable[str], *, quoted: bool = False) -> list[Belief]:
    wanted = set(fact_ids)
    both_sides = sorted({*wanted, *map(beliefs.opposite, wanted)})
    found = _believed(graph, _BY_ID, None, quoted, ids=both_sides)
    return [belief for belief in found if belief.fact.id in wanted]


def _believed(
    graph: Graph, template: str, as_of: int | None, quoted: bool, **parameters: Any
) -> list[Belief]:
    quoted = quoted or as_of is not None
    facts, sightings = _load(graph, template, quoted, **parameters)
    asked = {fact.id for fact in facts}
    if template != _ALL and (others := {rival for f in facts for rival in f.rivals} - asked):
        rivals, their_sightings = _load(graph, _BY_ID, quoted, ids=sorted(others))
        facts, sightings = facts + rivals, sightings | their_sightings
    superseded_at = _supersessions(graph, {fact.last_source for fact in facts})
    present = {fact.id for fact in facts}
    # Only where the last source is replaced, too late or of one scope do the earlier ones matter.
    doubtful = [
        f.id
        for f in facts
        if as_of is not None or f.last_source in superseded_at or not present.isdisjoint(f.rivals)
    ]
    if doubtful and not quoted:
        sightings = _load(graph, _BY_ID, True, ids=doubtful)[1]
    earlier = {each.source for key in doubtful for each in sightings.get(key, ())}
    found = beliefs.believed(
        facts, sightings, superseded_at | _supersessions(graph, earlier), as_of
    )
    return [belief for belief in found if belief.fact.id in asked]


def _load(
    graph: Graph, template: str, quoted: bool, **parameters: Any
) -> tuple[list[Weighed], dict[str, list[Sighting]]]:
    packed, sightings = graph.row(template, quoted=quoted, **parameters)
    facts = [Weighed(*row) for row in _parse(packed)]
    seen = ([Sighting(*each) for each in rows] for rows in _parse(sightings))
    return facts, dict(zip((fact.id for fact in facts), seen, strict=quoted))


def _supersessions(graph: Graph, sources: Collection[str]) -> dict[str, int]:
    entries = [each.removeprefix("entry:") for each in sources if each.startswith("entry:")]
    if len(entries) > _MANY_ENTRIES:
        return dict(graph.value("knowledge/all_supersessions"))
    return dict(graph.value("knowledge/supersessions", ids=entries)) if entries else {}


def _parse(texts: Sequence[str]) -> list[Any]:
    return list(json.loads(f"[{','.join(texts)}]"))


def _affected_by(record: Record) -> str:
    return journal.source_of(record) if record.kind == journal.EVIDENCE else record.id


def _record_row(record: Record) -> dict[str, Any]:
    line = record.line
    return {
        **{name: line[name] for name in ("id", "kind", "text", "timestamp")},
        "task": str(line.get("task") or ""),
        "success": line["success"] if isinstance(line.get("success"), bool) else None,
        "instant": record.instant,
        "digest": journal.wording_of(record),
        "record": records.encode(line),
    }


def _note_row(note: Record) -> dict[str, Any]:
    line = records.encode(note.line)
    return {"id": note.id, "kind": note.kind, "source": journal.source_of(note), "record": line}
