"""What comes before every read: finish unfinished work, and take in files that changed.

Apart from finishing a write that died, this changes no file that git tracks.
"""

import contextvars
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from threadgraph.domain import times
from threadgraph.domain.batching import batches
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb import changes, checkpoints, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.falkordb.journal_queries import JOURNAL
from threadgraph.storage.falkordb.logs import StoredThread
from threadgraph.storage.mirror import locks, markdown_render, quarantine, scaffold, snapshot
from threadgraph.storage.mirror.layout import ThreadFiles
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import MarkdownFile, Snapshot
from threadgraph.storage.sync import journal_sync, post_commit, projection, reconcile
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import MONOLITH, FileScan, signature
from threadgraph.storage.sync.hand_edits import describe_copy
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import plan_ingest

_THREADS_A_BATCH = 20
_BIG_IMPORT_BYTES = 1_000_000


def finish_unfinished(store: Store) -> Head:
    """All that a write needs first, as it looks at no other thread's files."""
    scaffold.check_format(store.layout)
    scaffold.check_tenant_spelling(store.layout)
    head = store.graph.head()
    for topic in head.unmirrored:
        try:
            _finish_write(store, topic)
        except MirrorError as error:
            store.notify(f"An earlier write is in the graph but not yet in the mirror. {error}")
    if head.tasks:
        post_commit.run(store)
    return store.graph.head() if head.unmirrored or head.tasks else head


def catch_up(store: Store) -> tuple[Head, bool]:
    """The graph's head, and whether any file had to be read."""
    head, watch = finish_unfinished(store), store.watcher
    if watch.is_quiet(head):
        return head, False
    scan = FileScan(store.layout)
    if changed := scan.changed(checkpoints.load_all(store.graph)):
        # One process imports while the others wait, and then find nothing left.
        with locks.tenant_task(store.layout, "ingest"):
            scan = FileScan(store.layout)
            _take_in(store, scan, scan.changed(checkpoints.load_all(store.graph)))
        head = store.graph.head()
    watch.remember(head, scan)
    return head, bool(changed)


def _finish_write(store: Store, topic: str) -> None:
    # Its writer may be alive and about to finish, and then holds this lock.
    with locks.tenant_task(store.layout, f"write {topic.casefold()}"):
        if topic not in store.graph.head().unmirrored:
            return
    if topic == JOURNAL:
        set_aside = journal_sync.reconcile_journal(store, BranchScope(store)).set_aside
    else:
        set_aside = reconcile.reconcile(store, topic, BranchScope(store)).set_aside
    for item in set_aside:
        store.notify(str(item))


def _take_in(store: Store, scan: FileScan, changed: set[str]) -> None:
    graph, found = store.graph, scan.listing.threads
    keys, from_monolith = changed - {MONOLITH, JOURNAL}, set()
    if MONOLITH in changed:
        monolith = store.monolith.current()
        _warn(store, monolith.quarantined)
        from_monolith = set(monolith.topics)
        found = {key: ThreadFiles(topic) for key, topic in monolith.topics.items()} | found
    todo, origin = sorted(keys | from_monolith), store.origin()
    # Entries mention what came before them, so this way most find their targets there.
    todo.sort(key=lambda key: snapshot.first_timestamp(found[key]) if key in found else b"")

    def take(loaded: Mapping[str, StoredThread], key: str) -> Checkpoint:
        if key not in found:
            return Checkpoint(key, signature({}))
        read = reconcile.read_files(store, found[key], with_monolith=key in from_monolith)
        return _take_thread(store, read, loaded, origin)

    # With two at a time, the engine stores one thread while the next is being planned.
    with ThreadPoolExecutor(2) as pool:
        for done, batch in enumerate(batches(todo, _THREADS_A_BATCH)):
            store.progress("Importing threads", done * _THREADS_A_BATCH, len(todo))
            loaded = logs.load(graph, batch)
            # The context carries a thread's warnings to whoever made this call.
            tasks = [pool.submit(contextvars.copy_context().run, take, loaded, k) for k in batch]
            checkpoints.save(graph, [task.result() for task in tasks])
    store.progress("Importing threads", len(todo), len(todo))
    if MONOLITH in changed:
        checkpoints.save(graph, [Checkpoint(MONOLITH, signature(scan.stats[MONOLITH]))])
    if JOURNAL in changed:
        _warn(store, journal_sync.take_in(store))
    post_commit.run(store)
    if scan.size_of(changed) > _BIG_IMPORT_BYTES:
        graph.shorten_log()


def _take_thread(
    store: Store, read: Snapshot, loaded: Mapping[str, StoredThread], origin: str
) -> Checkpoint:
    key = read.files.key
    for attempt in logs.attempts(key):
        loaded = logs.load(store.graph, [key]) if attempt else loaded
        stored = loaded.get(key) or StoredThread(read.files.topic)
        ingest = plan_ingest(stored, read, times.now(), thorough=False)
        kept = [(item, quarantine.keep(store.layout, item)) for item in ingest.displaced]
        if ingest.log == stored.log or logs.commit(
            store.graph,
            changes.plan_change(stored, ingest.log, ingest.state, WriteContext(origin=origin)),
        ):
            for item, path in kept:
                store.notify(str(quarantine.describe(store.layout, item, path)))
            _warn(store, ingest.quarantined)
            for file in read.markdown:
                _warn_of_changes(store, file)
            markdown = _markdown_of(store, read, ingest.state.topic) if ingest.log else None
            return Checkpoint(key, signature(read.stats), OUT_OF_STEP, markdown)
    raise AssertionError("attempts end by raising")


def _markdown_of(store: Store, read: Snapshot, topic: str) -> str | None:
    paths: Sequence[str] = read.files.markdown
    if len(paths) == 1 and paths[0] == store.layout.new_markdown_file(topic):
        return store.layout.relative(paths[0])
    path = projection.markdown_path(store.layout, read, topic, None)
    return store.layout.relative(path) if path in paths else None


def _warn(store: Store, found: Iterable[Quarantined]) -> None:
    for item in found:
        if item.is_damage or item.reason in (quarantine.UNSTORABLE, quarantine.UNDATED):
            described = quarantine.describe(store.layout, item, None)
            store.notify(f"{described}. `threadgraph sync` sets it aside.")


def _warn_of_changes(store: Store, file: MarkdownFile) -> None:
    name = store.layout.relative(file.path)
    if file.copy_of:
        store.notify(f"{name} {describe_copy(file)}. `threadgraph sync` sets it aside.")
    elif markdown_render.was_edited(file.data):
        store.notify(f"{name} was edited by hand. `threadgraph sync` takes that in.")
