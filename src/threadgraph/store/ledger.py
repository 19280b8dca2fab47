"""Loading threads' records, committing changes, and noting what each checkout has seen."""

import json
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from threadgraph.errors import EngineError
from threadgraph.model import records
from threadgraph.model.records import Record
from threadgraph.model.union import Log
from threadgraph.store.graph import Graph

OUT_OF_STEP = -1
_ATTEMPTS = 200


@dataclass(slots=True)
class StoredThread:
    topic: str
    revision: int = 0
    markdown: str | None = None
    """Where this checkout has its markdown, from the mirror's root."""
    log: Log = field(default_factory=dict)
    homes: dict[str, str] = field(default_factory=dict)
    """For each record, the checkout and branch on which the graph first met it."""


class Seen(NamedTuple):
    key: str
    signature: str
    in_step_at: int = OUT_OF_STEP
    """The revision at which these files were exactly what the graph would write."""
    markdown: str | None = None


def load(graph: Graph, keys: Sequence[str]) -> dict[str, StoredThread]:
    rows = graph.value("sync/load_threads", keys=keys, checkout=graph.checkout)
    return {row[0]: _stored(row) for row in rows}


def load_part(graph: Graph, key: str, entry_keys: Sequence[str]) -> StoredThread | None:
    """A thread with only these of its entries."""
    row = graph.row("sync/load_entries", key=key, entries=entry_keys)
    return _stored(row) if row else None


def _stored(row: list[Any]) -> StoredThread:
    _, topic, revision, markdown, entries, bodies, entry_homes, events, event_homes = row
    lines = json.loads(f"[{','.join(entries + events)}]")
    for line, body in zip(lines, bodies, strict=False):
        if line["body"] is None:
            line["body"] = body
    log = {record.id: record for record in map(Record.of, lines)}
    homes = dict(zip(log, entry_homes + event_homes, strict=True))
    return StoredThread(topic, revision, markdown, log, homes)


def amend(graph: Graph, key: str, change: Callable[[StoredThread], dict[str, Any] | None]) -> None:
    """Commit what `change` plans, planning again for as long as others write first."""
    for _ in attempts(key):
        stored = load(graph, [key]).get(key)
        parameters = change(stored) if stored else None
        if parameters is None or commit(graph, parameters):
            return


def attempts(key: str) -> Iterator[int]:
    """Turns at a thread that others may be writing to, with a growing pause between them."""
    for attempt in range(_ATTEMPTS):
        yield attempt
        time.sleep(random.random() * min(0.002 * (attempt + 1), 0.1))
    raise EngineError(f"The thread {key} keeps being changed by others. Try again.")


def packed(record: Record, body_on_node: str) -> str:
    """An entry's line, without a second copy of the body unless that was edited."""
    is_same = record.line["body"] == body_on_node
    return records.encode(record.line | {"body": None} if is_same else record.line)


def commit(graph: Graph, parameters: dict[str, Any]) -> int | None:
    """The thread's new revision, or None if someone else changed it first."""
    row = graph.write("sync/commit_thread", **parameters)
    return int(row[0]) if row else None


def revisions(graph: Graph) -> dict[str, tuple[str, int]]:
    """Each thread's topic and revision, by key."""
    keys, topics, numbers = graph.row("sync/revisions")
    return dict(zip(keys, zip(topics, numbers, strict=True), strict=True))


def all_seen(graph: Graph) -> dict[str, Seen]:
    columns = graph.row("sync/seen", checkout=graph.checkout)
    return {row[0]: _trusted(graph, *row) for row in zip(*columns, strict=True)}


def seen(graph: Graph, key: str) -> Seen | None:
    signature, in_step_at = graph.row("sync/seen_one", slot=graph.checkout + key)
    return None if signature is None else _trusted(graph, key, signature, in_step_at)


def mark_seen(graph: Graph, groups: Iterable[Seen], *, mirrored: Sequence[str] = ()) -> None:
    dated = [each._replace(signature=graph.server_run + each.signature) for each in groups]
    graph.write("sync/mark_seen", checkout=graph.checkout, groups=dated, mirrored=mirrored)


def _trusted(graph: Graph, key: str, signature: str, in_step_at: int) -> Seen:
    """A write that a failover cuts in two can note files whose records the new primary lacks."""
    if signature.startswith(graph.server_run):
        return Seen(key, signature.removeprefix(graph.server_run), in_step_at)
    return Seen(key, "")
