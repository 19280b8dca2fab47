"""`forget`: the one way that text leaves the store."""

import shlex

from threadgraph.daemon import embedded
from threadgraph.domain import journal, records, sources, tombstones
from threadgraph.domain.records import Record
from threadgraph.errors import InputError
from threadgraph.results.nodes import Entry, Thread
from threadgraph.results.reports import ForgetReport
from threadgraph.storage.falkordb import journal_queries, source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import conversations, reconcile, whole_store
from threadgraph.storage.sync.store import Store
from threadgraph.threads import lookup, writing
from threadgraph.threads.edits import Forget
from threadgraph.values import ids, times, topics


def describe(graph: Graph, target: str) -> str:
    """What forgetting would remove, to ask a person about."""
    if record := _episode(graph, target):
        return f"the {record.line['kind']} record {record.line['text'][:60]!r}"
    found = _entry_or_thread(graph, target)
    _is_private(graph, found)
    if isinstance(found, Entry):
        return f"the entry {found.title[:60]!r} in {found.thread_topic}"
    return f"the thread {found.topic} and all its entries ({found.entry_count})"


def forget(store: Store, target: str) -> ForgetReport:
    note = ForgetReport(forgotten=[]).note
    if record := _episode(store.graph, target):
        fields = tombstones.fields_for([record], ids.new_id()) | {"source": record.id}
        tombstone = journal.make_event(ids.new_id(), records.FORGET, times.now(), **fields)
        reconcile.add_to_journal(store, [tombstone])
        forgotten = [record.id]
    else:
        found = _entry_or_thread(store.graph, target)
        note = _note_on(found, note, is_private=_is_private(store.graph, found))
        forgotten = _forget_in_thread(store, found)
    # The text may also be in another thread's edges, in the facts, or in monolithic files.
    for item in whole_store.synchronise(store).set_aside:
        store.notify(str(item))
    old = store.layout.state / embedded.DATA_FOLDER
    if not store.graph.connection.is_embedded and old.exists():
        store.notify(
            f"{old} holds data from before the move to a server, perhaps with this text. "
            "To clear it, run `threadgraph sync` once with THREADGRAPH_URL unset."
        )
    return ForgetReport(forgotten=forgotten, note=note)


def _note_on(found: Entry | Thread, usual: str, *, is_private: bool) -> str:
    if not found.source_kind:
        return usual
    origin = f"It was imported from the {found.source_kind} {found.source_ref}, which still has it."
    return origin if is_private else f"{origin} {usual}"


def _is_private(graph: Graph, found: Entry | Thread) -> bool:
    """Whether it is private. A document or a commit is refused, as it would be read again."""
    topic = found.thread_topic if isinstance(found, Entry) else found.topic
    local = source_queries.local_thread(graph, topics.topic_key(topic))
    if local and local.kind == sources.DOCUMENT:
        raise InputError(
            f"That text lives in the repository's file {local.ref}, and is only read from there. "
            "Edit the file, or stop reading it: "
            f"`threadgraph source remove {shlex.quote(local.ref)}`."
        )
    if local and local.kind == sources.COMMIT:
        raise InputError(
            f"That text lives in git's history ({found.source_ref}), and is only read from there. "
            "Rewrite the history, or stop reading it: `threadgraph source remove --git`."
        )
    return local is not None


def _forget_in_thread(store: Store, found: Entry | Thread) -> list[str]:
    if _is_private(store.graph, found):
        if isinstance(found, Entry):
            conversations.forget(store, found.thread_topic, [found.entry_id])
            return [found.id]
        return [found.id, *(f"entry:{e}" for e in conversations.forget(store, found.topic, None))]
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
