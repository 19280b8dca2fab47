"""The plan for a write to the end of a thread, whose cost hardly grows with the thread."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from threadgraph.domain import fold, records
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb import changes, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import edges, files, jsonl, layout, markdown_render, meta
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import tails
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.plan import Addition, Committed, Pages, Plan
from threadgraph.storage.sync.projection import Contents
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change, ThreadView
from threadgraph.values import times, topics


def plan(store: Store, scope: BranchScope, topic: str, entry_id: str | None) -> Plan | None:
    """The plan for state events and at most that entry, or None if the tail does not hold."""
    key = topics.topic_key(topic)
    tail = None if key in store.graph.routes.names else tails.load(store, key)
    if tail is None or f"entry:{entry_id}" in (*tail.state.prefix.text_ids, *tail.other_ids):
        return None
    appending = _AppendPlan(store, scope, tail)
    return appending if signature(appending.snapshot.stats) == tail.seen.signature else None


class _AppendPlan(Plan):
    """It reads no file and loads no record, so its snapshot and its stored log are empty."""

    def __init__(self, store: Store, scope: BranchScope, tail: tails.Tail) -> None:
        self._tail, self._after, topic = tail, tail.state, tail.state.topic
        self._page = f"{store.layout.root}/{tail.seen.markdown}"
        read = Snapshot.before_reading(store.layout.usual_files(topic, self._page))
        stored, ingest = StoredLog(topic, tail.revision), Ingest(topic, {}, times.now())
        super().__init__(store, scope, stored, read, ingest)

    def apply(self, change: Change) -> Sequence[Record]:
        before, now = self._tail.state, self.ingest.now
        view = ThreadView(before, before, before, Forgotten(()), max(now, before.last_instant + 1))
        self.ingest.add(new := [record.written_at(now) for record in change.records(view)])
        self._after = fold.appended(before, new)
        # The stamp is a hash of the whole page, which is made while the engine and the disk work.
        self._rendered = (pool := ThreadPoolExecutor(1)).submit(self._render)
        pool.shutdown(wait=False)
        return new

    def commit(self, context: WriteContext) -> Committed | None:
        if not self._after.shown:
            return Committed(self.stored.revision)
        change = changes.plan_append(self.stored.revision, self._tail.state, self._after, context)
        revision = logs.commit(self.store.graph, change)
        return None if revision is None else Committed(revision, change.leaves_tasks)

    def pages(self) -> Pages:
        places, after, topic = self.store.layout, self._after, self._after.topic
        keys = (topics.entry_key(self.key, entry.entry_id) for entry in after.entries)
        links = [edge for each in keys for edge in logs.links_of_entry(self.store.graph, each)]
        added = {
            places.events_file(topic): self._lines(records.STATE),
            places.data_file(topic, layout.ENTRIES): self._lines(records.ENTRY),
            places.data_file(topic, layout.EDGES): edges.render(after, links),
        }
        stale: Contents = {path: Addition(data) for path, data in added.items() if data}
        if after.shown:
            stale[places.data_file(topic, layout.META)] = meta.render(after)
            stale[self._page] = self._rendered.result()
        return Pages(stale, is_whole=self._tail.seen.in_step_at != OUT_OF_STEP)

    def orphans(self) -> list[Record]:
        return []

    def page_path(self) -> str:
        return self._page

    def remember(self, seen: Checkpoint, revision: int) -> None:
        after, others = self._after, self._tail.other_ids
        tails.save(self.store, after, seen, revision, after.last_instant, others)

    def _render(self) -> bytes:
        with files.translating_errors(self._page):
            earlier = files.read_if_present(self._page) or b""
        return markdown_render.stamped(self._after, earlier=earlier)[0]

    def _lines(self, kind: str) -> bytes:
        return jsonl.render(record.line for record in self._after.shown if record.kind == kind)
