"""Taking the files that changed into the graph, and finishing a write that died."""

import contextvars
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from threadgraph.domain.journal import JOURNAL
from threadgraph.errors import MirrorError
from threadgraph.results.reports import SetAside
from threadgraph.storage.falkordb import checkpoints, logs, route_queries
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import (
    formats,
    quarantine,
    snapshot,
)
from threadgraph.storage.mirror.layout import LogFiles
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import MarkdownFile
from threadgraph.storage.sync import (
    fact_pages,
    mirroring,
    post_commit,
    reading,
    reconcile,
)
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import MONOLITH, FileScan, signature
from threadgraph.storage.sync.hand_edits import describe_copy
from threadgraph.storage.sync.plan import Plan
from threadgraph.storage.sync.store import Store
from threadgraph.text import stamps
from threadgraph.values.batching import batches
from threadgraph.values.topics import topic_key

_THREADS_A_BATCH = 20
_BIG_IMPORT_BYTES = 1_000_000


def finish(store: Store, head: Head) -> None:
    for topic in head.unmirrored:
        try:
            _finish_write(store, topic)
        except MirrorError as error:
            store.notify(f"An earlier write is in the graph but not yet in the mirror. {error}")
    if head.tasks:
        post_commit.run(store)
    reroute(store)


def reroute(store: Store) -> None:
    """After a rename or a move has come or gone, plan its threads again until none changes."""
    graph, keys = store.graph, list[str]()
    if not graph.head().reroute_at:
        return
    reader = _Reader(store, store.layout.scan().threads, set())
    with store.locks.mirror(), store.locks.task("rerouting"):
        while due := graph.head().reroute_at:
            reader.take(keys := route_queries.renew(graph), is_repeat=True)
            route_queries.finish(graph, due)
        post_commit.run(store)
        reader.take(sorted({*keys, *reader.relinked()}), is_repeat=True)


def save_edits(store: Store) -> None:
    """Save hand edits in the background. A page with text to set aside waits for a command."""
    finish(store, store.prepare())
    scan, scope = FileScan(store.layout), BranchScope(store, restoring=False)
    for key in scan.changed(checkpoints.load_all(store.graph)) & scan.listing.threads.keys():
        found = scan.listing.threads[key]
        planned = reconcile.preview(store, found.topic, scope, found)
        if planned.plan.has_unsaved_text and not planned.set_aside:
            reconcile.reconcile(store, found.topic, scope, found=found)
    post_commit.run(store)


def _finish_write(store: Store, topic: str) -> None:
    # Its writer may be alive and about to finish, and then holds this lock.
    with store.locks.writer(topic.casefold()):
        if topic not in store.graph.head().unmirrored:
            return
    for item in reconcile.reconcile(store, topic, BranchScope(store)).set_aside:
        store.notify(str(item))


def take_in(store: Store, scan: FileScan, changed: set[str]) -> None:
    graph, found = store.graph, scan.listing.threads
    keys, from_monolith = changed - {MONOLITH, JOURNAL}, set()
    if MONOLITH in changed:
        monolith = store.monolith.current()
        _warn(store, monolith.quarantined)
        from_monolith = set(monolith.topics)
        found = {key: LogFiles(topic) for key, topic in monolith.topics.items()} | found
    # Entries mention what came before them, so this way most find their targets there.
    todo = sorted(keys | from_monolith)
    todo.sort(key=lambda key: snapshot.first_timestamp(found[key]) if key in found else b"")
    if todo:
        formats.update_excludes(store.layout)
    reader = _Reader(store, found, from_monolith)
    reader.take(todo)
    if MONOLITH in changed:
        checkpoints.save(graph, [Checkpoint(MONOLITH, signature(scan.stats[MONOLITH]))])
    if JOURNAL in changed:
        reader.take([JOURNAL])
    reroute(store)
    post_commit.run(store)
    if store.layout.has_log:
        reader.take(reader.relinked(), is_repeat=True)
    fact_pages.refresh(store, reader.scope)
    if max(scan.size_of(changed), reader.size) > _BIG_IMPORT_BYTES:
        graph.shorten_log()


class _Reader:
    def __init__(self, store: Store, found: Mapping[str, LogFiles], from_monolith: set[str]):
        self._store, self._found, self._from_monolith = store, found, from_monolith
        self.scope = BranchScope(store, restoring=False)
        self.size = 0

    def take(self, keys: Sequence[str], *, is_repeat: bool = False) -> None:
        store = self._store
        # With two at a time, the engine stores one thread while the next is being planned.
        with ThreadPoolExecutor(2) as pool:
            for done, batch in enumerate(batches(keys, _THREADS_A_BATCH)):
                store.progress("Importing threads", done * _THREADS_A_BATCH, len(keys))
                take = partial(self._take, logs.load(store.graph, batch), is_repeat=is_repeat)
                # The context carries a thread's warnings to whoever made this call.
                tasks = [pool.submit(contextvars.copy_context().run, take, key) for key in batch]
                checkpoints.save(store.graph, [*filter(None, (task.result() for task in tasks))])
        store.progress("Importing threads", len(keys), len(keys))

    def relinked(self) -> list[str]:
        """The threads whose edges changed after their projections were written."""
        seen, revisions = checkpoints.load_all(self._store.graph), logs.revisions(self._store.graph)
        in_step_at = {key: each.in_step_at for key, each in seen.items() if key in revisions}
        return [k for k, at in in_step_at.items() if at not in (OUT_OF_STEP, revisions[k].number)]

    def _take(
        self, loaded: Mapping[str, StoredLog], key: str, *, is_repeat: bool
    ) -> Checkpoint | None:
        """Read one log, and save any unsaved text. Returns a checkpoint to be stored."""
        store, known = self._store, loaded.get(key)
        topic = known.topic if known else store.graph.routes.topic(key)
        found = self._found.get(key) or LogFiles(topic if topic_key(topic) == key else key)
        if seen := self._read(
            known or StoredLog(found.topic), found, is_repeat=is_repeat, stops_to_save=True
        ):
            return seen
        try:
            for item in reconcile.reconcile(store, found.topic, self.scope, found=found).set_aside:
                store.notify(str(item))
        except MirrorError as error:
            store.notify(f"The changes to {found.topic} are not saved yet. {error}")
            return self._read(None, found, is_repeat=is_repeat, stops_to_save=False)
        return None

    def _read(
        self,
        known: StoredLog | None,
        found: LogFiles,
        *,
        is_repeat: bool,
        stops_to_save: bool,
    ) -> Checkpoint | None:
        """Take a log into the graph. Returns None if it stopped because of unsaved text."""
        store, key = self._store, found.key
        context = WriteContext(origin=self.scope.origin, routes=store.graph.routes)
        # Under the lock, no writer is between its commit and its files.
        with store.locks.log(found.topic, is_reading=True):
            for attempt in logs.attempts(key):
                plan = reading.plan(
                    store,
                    self.scope,
                    found.topic,
                    found,
                    stored=None if attempt else known,
                    thorough=False,
                    with_monolith=key in self._from_monolith,
                )
                if stops_to_save and plan.has_unsaved_text:
                    return None
                kept = mirroring.keep_all(plan, plan.ingest.displaced)
                if committed := plan.commit(context):
                    if not is_repeat:
                        self._report(plan, kept)
                    return mirroring.refresh(plan, committed.revision)
        raise AssertionError("attempts end by raising")

    def _report(self, plan: Plan, kept: list[SetAside]) -> None:
        self.size += sum(len(record.line.get("body") or "") for record in plan.came_in)
        for item in kept:
            self._store.notify(str(item))
        _warn(self._store, plan.quarantined({each.path for each in plan.ingest.quarantined}))
        for file in plan.snapshot.markdown:
            _warn_of_changes(self._store, file)


def _warn(store: Store, found: Iterable[Quarantined]) -> None:
    for item in found:
        if item.is_damage or item.reason in (quarantine.UNSTORABLE, quarantine.UNDATED):
            described = quarantine.describe(store.layout, item, None)
            advice = " `threadgraph sync` sets it aside." if item.is_kept else ""
            store.notify(f"{described}.{advice}")


def _warn_of_changes(store: Store, file: MarkdownFile) -> None:
    name = store.layout.relative(file.path)
    if file.copy_of:
        store.notify(f"{name} {describe_copy(file)}. `threadgraph sync` sets it aside.")
    elif stamps.was_edited(file.data):
        store.notify(f"{name} was edited by hand. `threadgraph sync` takes that in.")
