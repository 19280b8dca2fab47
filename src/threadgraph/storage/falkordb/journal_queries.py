"""The journal in the graph: episodes and lessons as `Record` nodes, events as `Note` nodes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from threadgraph.domain import journal, records
from threadgraph.domain.journal import JOURNAL
from threadgraph.domain.records import Record
from threadgraph.results.nodes import Remembered
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values.batching import batches

if TYPE_CHECKING:
    from threadgraph.storage.falkordb.changes import WriteContext
    from threadgraph.storage.falkordb.logs import StoredLog


class Versions(NamedTuple):
    """Counters that rise with every change."""

    journal: int
    facts: int


class Episode(NamedTuple):
    record: Record
    is_unmerged: bool


class Lesson(NamedTuple):
    record: Record
    vectors: str | None


def load(graph: Graph) -> "StoredLog":
    """The whole journal as a log, whose revision is the journal's version."""
    from threadgraph.storage.falkordb.logs import StoredLog

    version = versions(graph).journal
    lines, origins, unmerged = graph.row("journal/lines")
    log = {record.id: record for record in records.parse_all(lines)}
    origin_of = dict(zip(log, origins, strict=True))
    return StoredLog(JOURNAL, version, None, log, origin_of, frozenset(unmerged))


def commit(graph: Graph, new: Sequence[Record], context: "WriteContext") -> int:
    """Add records to the journal. Return by how much that raised its version."""
    parts = list(batches(new, 500))
    for batch in parts:
        events = [record for record in batch if record.kind != records.EPISODE]
        graph.write(
            "journal/commit",
            records=[_episode_row(record) for record in batch if record.kind == records.EPISODE],
            notes=[event_row(event) for event in events],
            arrived=[
                journal.affected_by(record)
                for record in batch
                if record.id not in context.fresh_ids
            ],
            forgotten=sorted(journal.forgotten_sources(events)),
            pending=[context.unmirrored_for] if context.unmirrored_for else [],
            home=context.origin,
            key=JOURNAL,
        )
    return len(parts)


def mark_unmerged(graph: Graph, moved: Sequence[Record], *, unmerged: bool) -> int:
    """Mark records as another branch's, or as ours. Return by how much the version rose."""
    parts = list(batches(moved, 2000))
    for batch in parts:
        ids = [record.id for record in batch]
        arrived = sorted(set(map(journal.affected_by, batch)))
        graph.write("journal/mark_unmerged", ids=ids, unmerged=unmerged or None, arrived=arrived)
    return len(parts)


def versions(graph: Graph) -> Versions:
    return Versions(*graph.row("journal/versions"))


def find_episode(graph: Graph, record_id: str) -> Episode | None:
    """An episode or a lesson, by its id without the prefix."""
    rows = graph.value("journal/episode", id=f"record:{record_id}")
    return Episode(records.parse_all(rows[0][:1])[0], rows[0][1]) if rows else None


def is_forgotten(graph: Graph, record_id: str) -> bool:
    return bool(graph.value("journal/is_forgotten", id=f"record:{record_id}"))


def forget_again(graph: Graph, node_ids: Sequence[str]) -> None:
    """Leave a task to remove what these forgotten sources still have in the graph."""
    graph.write("journal/forget_again", ids=node_ids)


def overrides(graph: Graph, *, unmerged_too: bool = False) -> list[Record]:
    """Aliases, retractions, and links between sources, oldest first."""
    lines = graph.value("journal/overrides", source=journal.OVERRIDES, unmerged=unmerged_too)
    return records.in_order(records.parse_all(lines))


def lessons(graph: Graph, model: str | None) -> list[Lesson]:
    rows = graph.value("journal/lessons", model=model)
    parsed = records.parse_all(line for line, _ in rows)
    return [Lesson(record, vectors) for record, (_, vectors) in zip(parsed, rows, strict=True)]


def episodes(graph: Graph, ids: Sequence[str]) -> list[Record]:
    return records.parse_all(graph.value("journal/episodes", ids=ids)) if ids else []


def episodes_since(graph: Graph, revision: int) -> list[Record]:
    return records.parse_all(graph.value("journal/episodes_since", since=revision))


def count_non_episodic(graph: Graph) -> int:
    return int(graph.value("journal/count_others", kind=journal.EPISODIC))


def _episode_row(record: Record) -> dict[str, Any]:
    line = record.line
    return {
        **{name: line[name] for name in ("id", "kind", "text", "timestamp")},
        "task": str(line.get("task") or ""),
        "success": line["success"] if isinstance(line.get("success"), bool) else None,
        "instant": record.instant,
        "digest": journal.content_hash_of(record),
        "record": records.encode(line),
    }


def event_row(event: Record) -> dict[str, Any]:
    line = records.encode(event.line)
    return {"id": event.id, "kind": event.kind, "source": journal.source_of(event), "record": line}


def as_result(record: Record) -> Remembered:
    line, tags = record.line, record.line.get("tags")
    return Remembered(
        id=record.id,
        kind=line["kind"],
        text=line["text"],
        task=str(line.get("task") or ""),
        success=line["success"] if isinstance(line.get("success"), bool) else None,
        tags=[str(tag) for tag in tags] if isinstance(tags, list) else [],
        timestamp=line["timestamp"],
    )
