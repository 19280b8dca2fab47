"""What the graph holds of its sources, and how far each has been read."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from threadgraph.domain.records import Record
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values.batching import batches

UNFINISHED = "unfinished"
"""The state of a source that must be read again."""
_MOST_REMOVALS = 5000


class Located(NamedTuple):
    key: str
    kind: str
    ref: str


class Count(NamedTuple):
    kind: str
    is_local: bool
    threads: int
    entries: int


def note_state(graph: Graph, state: Mapping[str, str]) -> None:
    graph.write("sources/note_state", state=json.dumps(state))


def read_all_again(graph: Graph) -> None:
    kinds = json.loads(graph.head().sources)
    graph.write("sources/read_again", state=json.dumps(dict.fromkeys(kinds, UNFINISHED)))


def drop_old_removals(graph: Graph) -> None:
    if graph.counts().nodes["Gone"] > _MOST_REMOVALS:
        graph.write("sources/drop_removals")


def local_entries(graph: Graph, entry_ids: Iterable[str]) -> dict[str, Located]:
    """Where each of these entries was read from, by entry id. Only local ones are there."""
    found = graph.in_batches("sources/locate", 5000, ids=entry_ids)
    return {entry_id: Located(*rest) for entry_id, *rest in found}


def local_thread(graph: Graph, key: str) -> Located | None:
    row = graph.row("sources/thread", key=key)
    return Located(key, *row) if row else None


def topics_read_from(graph: Graph, ref: str) -> list[str]:
    return list(graph.value("sources/topic_of", ref=ref))


def imported_files(graph: Graph) -> list[str]:
    """The keys of the threads that were copied from documents and memory files."""
    return list(graph.value("sources/imported"))


def counts(graph: Graph) -> list[Count]:
    return [Count(*row) for row in graph.value("sources/counts")]


def local_ids(graph: Graph, kinds: Sequence[str], *, asserting: bool = False) -> set[str]:
    """The node ids of local threads and entries, or only of the entries that assert a fact."""
    if asserting and not graph.value("sources/has_facts"):
        return set()
    return set(graph.value("sources/local_ids", kinds=kinds, asserting=asserting))


def unshared_evidence(graph: Graph) -> list[Record]:
    from threadgraph.domain import journal

    return [
        journal.event_from(json.loads(each)) for each in graph.value("sources/unshared_evidence")
    ]


def add_evidence(graph: Graph, evidence: Sequence[Record], *, is_unshared: bool = False) -> None:
    from threadgraph.domain import journal
    from threadgraph.storage.falkordb.journal_queries import event_row

    for batch in batches(evidence, 500):
        notes = [event_row(each) | ({"unshared": True} if is_unshared else {}) for each in batch]
        arrived = sorted({*map(journal.affected_by, batch)})
        graph.write("sources/add_evidence", notes=notes, arrived=arrived)
