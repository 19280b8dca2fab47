"""The journal and its facts in the graph."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from threadgraph.model import beliefs, journal, records
from threadgraph.model.beliefs import Belief, Weighed
from threadgraph.model.records import Record
from threadgraph.model.union import Log
from threadgraph.store.graph import Graph, batches

JOURNAL = "#journal"
"""Stands for the journal where a thread's key is expected. No topic has this form."""


def parse_lines(lines: Sequence[str]) -> list[Record]:
    return [Record.of(line) for line in json.loads(f"[{','.join(lines)}]")]


def load_journal(graph: Graph) -> tuple[Log, dict[str, str]]:
    lines, homes = graph.row("knowledge/journal")
    log = {record.id: record for record in parse_lines(lines)}
    return log, dict(zip(log, homes, strict=True))


def commit_journal(graph: Graph, new: Sequence[Record], home: str, *, pending: bool) -> None:
    for batch in batches(new, 500):
        notes = [record for record in batch if record.kind != records.RECORD]
        graph.write(
            "knowledge/commit_journal",
            records=[_record_row(record) for record in batch if record.kind == records.RECORD],
            notes=[_note_row(note) for note in notes],
            arrived=[_affected_by(record) for record in batch],
            forgotten=sorted(journal.forgotten_sources(notes)),
            pending=[graph.checkout] if pending else [],
            home=home,
            key=JOURNAL,
        )


def rulings(graph: Graph) -> list[Record]:
    return records.in_order(parse_lines(graph.value("knowledge/rulings", source=journal.RULINGS)))


def label_counts(graph: Graph) -> dict[str, int]:
    return dict(graph.value("threads/counts"))


def all_beliefs(graph: Graph, as_of: int | None = None) -> list[Belief]:
    return _believed(graph, graph.value("knowledge/all_facts"), as_of)


def beliefs_about(graph: Graph, entity: str, as_of: int | None = None) -> list[Belief]:
    return _believed(graph, graph.value("knowledge/facts_about", key=entity), as_of)


def beliefs_by_id(graph: Graph, fact_ids: Sequence[str]) -> list[Belief]:
    found = _believed(graph, graph.value("knowledge/facts_by_id", ids=fact_ids), None)
    wanted = set(fact_ids)
    return [belief for belief in found if belief.fact.id in wanted]


def _believed(graph: Graph, packed: Iterable[str], as_of: int | None) -> list[Belief]:
    facts = [Weighed(*row) for row in json.loads(f"[{','.join(packed)}]")]
    superseded_at = dict(graph.value("knowledge/supersessions")) if facts else {}
    return beliefs.believed(facts, superseded_at, as_of)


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
