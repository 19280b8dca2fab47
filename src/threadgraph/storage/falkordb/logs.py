"""Each thread's log of records in the graph: loading it, and committing a change to it."""

import random
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from threadgraph.decision_rules.mentions import Edge
from threadgraph.domain import fold, records, routes
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.union import Log
from threadgraph.errors import EngineError
from threadgraph.storage.falkordb.graph import Graph, in_steps

_ATTEMPTS = 200


@dataclass(slots=True)
class StoredLog:
    topic: str
    revision: int = 0
    markdown: str | None = None
    """Where this checkout has its markdown, from the mirror's root."""
    log: Log = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    """For each record, the checkout and branch on which the graph first met it."""
    unmerged: frozenset[str] = frozenset()
    """The ids of the records that this checkout does not hold, and that change nothing."""

    def state(self) -> ThreadState:
        return fold.fold(self.topic, (r for r in self.log.values() if r.id not in self.unmerged))


class ThreadCommit(NamedTuple):
    """One atomic change to a thread, as `changes` plans it."""

    parameters: dict[str, Any]

    @property
    def leaves_tasks(self) -> bool:
        return bool(self.parameters["tasks"] or self.parameters["reroutes"])


class ThreadRevision(NamedTuple):
    topic: str
    number: int


def load(graph: Graph, keys: Sequence[str]) -> dict[str, StoredLog]:
    rows = graph.value("sync/load_threads", keys=keys, checkout=graph.checkout)
    return {row[0]: _stored(row) for row in rows}


def load_part(graph: Graph, key: str, entry_keys: Sequence[str]) -> StoredLog | None:
    """A thread with only these of its entries."""
    row = graph.row("sync/load_entries", key=key, entries=entry_keys)
    return _stored(row) if row else None


def _stored(row: list[Any]) -> StoredLog:
    _, topic, revision, markdown, unmerged = row[:5]
    entries, bodies, entry_origins, events, event_origins = row[5:]
    lines = records.decode_all(entries + events)
    for line, body in zip(lines, bodies, strict=False):
        if line["body"] is None:
            line["body"] = body
    log = {record.id: record for record in map(Record.of, lines)}
    origins = dict(zip(log, entry_origins + event_origins, strict=True))
    for event in filter(routes.is_parked, log.values()):
        origins[event.line["record"].get("id")] = event.line["origin"]
    return StoredLog(topic, revision, markdown, log, origins, frozenset(unmerged or ()))


def attempts(key: str) -> Iterator[int]:
    """Count the tries of a commit that others may win, with a growing pause between them."""
    for attempt in range(_ATTEMPTS):
        yield attempt
        time.sleep(random.random() * min(0.002 * (attempt + 1), 0.1))
    raise EngineError(f"The thread {key} keeps being changed by others. Try again.")


def packed(record: Record, body_on_node: str) -> str:
    """An entry's line, without a second copy of the body unless that was edited."""
    is_same = record.line["body"] == body_on_node
    return records.encode(record.line | {"body": None} if is_same else record.line)


def commit(graph: Graph, change: ThreadCommit) -> int | None:
    """Apply a change. Return the new revision, or None if another writer came first."""
    stepped = {name: [*map(in_steps, change.parameters[name])] for name in ("thread", "updated")}
    row = graph.write("sync/commit_thread", **change.parameters | stepped)
    return int(row[0]) if row else None


def revisions(graph: Graph) -> dict[str, ThreadRevision]:
    """The topic and revision of every thread, by its key."""
    keys, topics, numbers = graph.row("sync/revisions")
    return dict(zip(keys, map(ThreadRevision, topics, numbers), strict=True))


def tombstones(graph: Graph) -> list[Record]:
    """The tombstones of every thread and of the journal."""
    return records.parse_all(graph.value("sync/tombstones"))


def ids_of_other_threads(graph: Graph, key: str, entry_ids: Iterable[str]) -> set[str]:
    return set(graph.value("sync/other_owners", ids=sorted(entry_ids), key=key))


def links(graph: Graph, key: str) -> dict[Edge, str]:
    """The references and supersessions that start in a thread, each with its target's topic."""
    return {Edge(*edge): topic for *edge, topic in graph.value("sync/thread_links", key=key)}


def links_of_entry(graph: Graph, key: str) -> list[Edge]:
    return [Edge(*edge) for edge in graph.value("sync/entry_links", key=key)]
