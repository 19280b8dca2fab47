"""What the search index is built from."""

from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph


class ThreadRow(NamedTuple):
    key: str
    topic: str
    title: str
    summary: str | None
    status: str
    instant: int
    source_kind: str


class EntryRow(NamedTuple):
    thread_key: str
    entry_id: str
    position: int
    is_unmerged: bool
    instant: int
    filter_values: list[str]
    """The values that search can filter by, in the order of `FILTER_FIELDS`."""
    title: str
    body: str
    summary: str
    names: str
    """The files and the names in a commit's diff."""
    vector_model: str
    vectors: str
    links: list[tuple[str, str]]
    """The type and the target's key of each edge that starts at the entry."""


class ChangedEntries(NamedTuple):
    revision: int
    entry_count: int
    """How many entries the whole graph has."""
    entry_keys: list[str]
    threads: list[ThreadRow]
    removed: set[str]
    """The keys of the entries and threads that were removed."""


def changed_since(graph: Graph, revision: int) -> ChangedEntries:
    now, total, keys, rows, gone = graph.row("search/changed", since=revision)
    threads = [ThreadRow(*row) for row in rows]
    removed = set(gone).difference(keys, (thread.key for thread in threads))
    return ChangedEntries(now, total, keys, threads, removed)


def entries(graph: Graph, keys: Sequence[str]) -> list[EntryRow]:
    return [EntryRow(*row) for row in graph.value("search/documents", keys=keys)]
