"""`forget`: the one way that text leaves the store."""

from threadgraph.daemon import embedded
from threadgraph.domain import ids, journal, records, times, tombstones
from threadgraph.domain.nodes import Entry, Thread
from threadgraph.domain.records import Record
from threadgraph.domain.reports import ForgetReport
from threadgraph.errors import InputError
from threadgraph.storage.falkordb import journal_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import journal_sync, whole_store
from threadgraph.storage.sync.store import Store
from threadgraph.threads import lookup, writing
from threadgraph.threads.edits import Forget


def describe(graph: Graph, target: str) -> str:
    """What forgetting would remove, to ask a person about."""
    if record := _episode(graph, target):
        return f"the {record.line['kind']} record {record.line['text'][:60]!r}"
    found = _entry_or_thread(graph, target)
    if isinstance(found, Entry):
        return f"the entry {found.title[:60]!r} in {found.thread_topic}"
    return f"the thread {found.topic} and all its entries ({found.entry_count})"


def forget(store: Store, target: str) -> ForgetReport:
    if record := _episode(store.graph, target):
        fields = tombstones.fields_for([record], ids.new_id()) | {"source": record.id}
        tombstone = journal.make_event(ids.new_id(), records.FORGET, times.now(), **fields)
        journal_sync.add(store, [tombstone])
        forgotten = [record.id]
    else:
        forgotten = _forget_in_thread(store, _entry_or_thread(store.graph, target))
    # The text may also be in another thread's edges, in the facts, or in monolithic files.
    for item in whole_store.synchronise(store).set_aside:
        store.notify(str(item))
    old = store.layout.state / embedded.DATA_FOLDER
    if not store.graph.connection.is_embedded and old.exists():
        store.notify(
            f"{old} holds data from before the move to a server, perhaps with this text. "
            "To clear it, run `threadgraph sync` once with THREADGRAPH_URL unset."
        )
    return ForgetReport(forgotten=forgotten)


def _forget_in_thread(store: Store, found: Entry | Thread) -> list[str]:
    if isinstance(found, Entry):
        writing.write(store, found.thread_topic, Forget(found.entry_id))
        return [found.id]
    added = writing.write(store, found.topic, Forget(None)).added
    return [found.id, *(f"entry:{each.entry_id}" for each in added if each.entry_id)]


def _entry_or_thread(graph: Graph, target: str) -> Entry | Thread:
    if len(keys := thread_queries.find_entry_keys(graph, target)) > 1:
        raise InputError(f"Several threads have that id. Give one of {', '.join(keys)}.")
    return lookup.entry_or_thread(graph, target, unmerged_too=True)


def _episode(graph: Graph, target: str) -> Record | None:
    bare = target.strip().removeprefix("record:")
    found = journal_queries.find_episode(graph, bare) if ids.is_usable(bare) else None
    return found.record if found else None
