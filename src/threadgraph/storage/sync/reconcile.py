"""Applying one thread's plan: graph first, then the mirror. Every write goes this way."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from threadgraph.domain import mentions, times, topics
from threadgraph.domain.records import Record
from threadgraph.domain.reports import SetAside
from threadgraph.domain.tombstones import Forgotten
from threadgraph.errors import DiskFullError, MirrorError
from threadgraph.storage.falkordb import changes, checkpoints, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.logs import Commit, StoredThread
from threadgraph.storage.mirror import (
    files,
    layout,
    locks,
    quarantine,
    scaffold,
    snapshot,
)
from threadgraph.storage.mirror.layout import Layout, ThreadFiles
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import MonolithPart, Snapshot
from threadgraph.storage.sync import copies, late_links, projection, scrub
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.projection import Contents
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change, ThreadPlan, plan_ingest

SAVED = (
    "The change was saved in the graph, so do not repeat it. "
    "Repair the folder, and the next command writes it to the mirror."
)


@dataclass
class Outcome:
    plan: ThreadPlan
    written: list[str]
    set_aside: list[SetAside]
    left_tasks: bool = False
    added: Sequence[Record] = ()
    """By the change or the import."""
    unimported: Sequence[Quarantined] = ()
    """What the import's files hold that could not be taken."""


def reconcile(
    store: Store,
    topic: str,
    scope: BranchScope,
    *,
    change: Change | Snapshot | None = None,
    fresh_ids: Collection[str] = (),
    found: ThreadFiles | None = None,
) -> Outcome:
    """Take in the thread's files, add a change or an import, and write the files back.

    `fresh_ids` were made this instant, so that no mention can be waiting for them.
    """
    is_saved = left_tasks = False
    added: Sequence[Record] = ()
    unimported: Sequence[Quarantined] = ()
    context = WriteContext(
        origin=scope.origin, unmirrored_for=store.graph.checkout, fresh_ids=fresh_ids
    )
    with locks.thread(store.layout, topic):
        for _ in logs.attempts(topic):
            plan = plan_thread(store, topic, scope, found)
            if isinstance(change, Snapshot):
                added, unimported = plan.take_import(change)
            elif change:
                plan.add(added := change.records(plan.view()))
            _keep_all(store.layout, plan, plan.ingest.displaced)
            commit = _commit_for(plan, context)
            try:
                revision = logs.commit(store.graph, commit) if commit else plan.stored.revision
            except DiskFullError as error:
                raise DiskFullError(
                    f"{error} {SAVED if is_saved else 'Nothing was saved.'}"
                ) from error
            if revision is None:
                continue
            is_saved = is_saved or change is not None
            left_tasks = left_tasks or bool(commit and commit.leaves_tasks)
            try:
                if outcome := _write_out(store, plan, revision):
                    return replace(
                        outcome, left_tasks=left_tasks, added=added, unimported=unimported
                    )
            except (MirrorError, DiskFullError) as error:
                if not is_saved:
                    raise
                raise type(error)(f"{error} {SAVED}") from error
            change, found = None, None
    raise AssertionError("attempts end by raising")


def preview(store: Store, topic: str, scope: BranchScope, found: ThreadFiles | None) -> Outcome:
    plan = plan_thread(store, topic, scope, found)
    stale = _stale(plan, _contents(store.graph, plan)[0])
    return Outcome(
        plan,
        list(stale),
        [quarantine.describe(store.layout, a, None) for a in plan.quarantined({*stale})],
    )


def plan_thread(
    store: Store, topic: str, scope: BranchScope, found: ThreadFiles | None
) -> ThreadPlan:
    key = topics.topic_key(topic)
    stored = logs.load(store.graph, [key]).get(key) or StoredThread(topic)
    read = read_files(store, _locate(store.layout, stored, found))
    if not stored.revision:
        stored.topic = read.files.topic
    ingest = plan_ingest(stored, read, times.now(), thorough=True)
    return ThreadPlan(stored, read, ingest, store.layout, scope)


def read_files(store: Store, found: ThreadFiles, *, with_monolith: bool = False) -> Snapshot:
    read = snapshot.read_thread(found)
    copies.mark(store.graph, store.layout, read)
    if with_monolith or not found.named(layout.ENTRIES):
        read.leftovers = store.monolith.current().threads.get(found.key, MonolithPart())
    return read


def _locate(places: Layout, stored: StoredThread, found: ThreadFiles | None) -> ThreadFiles:
    """Listing folders takes time that grows with the store, so it is kept for the unusual."""
    key = topics.topic_key(stored.topic)
    markdown = f"{places.root}/{stored.markdown}"
    if found is None and not (stored.markdown and os.path.exists(markdown)):
        found = places.scan(only=key).threads.get(key, ThreadFiles(stored.topic))
    if found is None:
        return places.usual_files(stored.topic, markdown)
    # The listing may be older than the lock, so the usual places are looked at again.
    topic = stored.topic if stored.revision else found.topic
    usual = places.usual_files(topic, places.new_markdown_file(topic))
    return found.joined_with(usual)


def _commit_for(plan: ThreadPlan, context: WriteContext) -> Commit | None:
    if not plan.changes_graph:
        return None
    return changes.plan_change(plan.stored, plan.ingest.log, plan.ingest.state, context)


def _write_out(store: Store, plan: ThreadPlan, revision: int) -> Outcome | None:
    """None if an editor or git changed a file since it was read, and nothing was overwritten."""
    read = plan.snapshot
    wanted, is_whole = _contents(store.graph, plan)
    stale = _stale(plan, wanted)
    set_aside = _keep_all(store.layout, plan, plan.quarantined({*stale}))
    written = scaffold.complete(store.layout) if plan.local else []
    stats = dict(read.stats)
    for path, data in stale.items():
        if layout.stat_of(path) != read.stats.get(path):
            return None
        is_record = path.endswith(".jsonl") and not path.endswith(f"/{layout.EDGES}")
        files.write_or_remove(path, data, durable=is_record, locked=True)
        stats[path] = layout.stat_of(path)
    blocked = [path for path in wanted if path in read.unreadable]
    in_step_at = revision if is_whole and not read.unreadable else OUT_OF_STEP
    markdown = store.layout.relative(plan.markdown) if plan.local_state.exists else None
    seen = Checkpoint(read.files.key, signature(stats), in_step_at, markdown)
    checkpoints.save(store.graph, [seen], mirrored=[] if blocked else [seen.key])
    if blocked and any(record.id not in plan.stored.log for record in plan.went_out):
        raise MirrorError(f"Cannot write {blocked[0]}, because it cannot be read.")
    return Outcome(plan, written + list(stale), set_aside)


def _contents(graph: Graph, plan: ThreadPlan) -> tuple[Contents, bool]:
    """What the files should hold, and whether that is all that the graph has of the thread."""
    state, key = plan.local_state, plan.snapshot.files.key
    target_topics = logs.links(graph, key)
    waiting = late_links.waiting(plan, target_topics)
    links = [edge for edge in target_topics if edge not in waiting]
    if plan.held_back:
        meant = {
            (e.record.id, *p[:2]) for e in state.entries for p in mentions.references_of(e, key)
        }
        links = [e for e in links if (e.source, e.type, mentions.node_target(e.target)) in meant]
    made = projection.contents(plan.places, plan.snapshot, plan.local, state, links, plan.markdown)
    return made, not (plan.held_back or waiting)


def _stale(plan: ThreadPlan, wanted: Contents) -> Contents:
    """The files that differ. Another tool's empty file is as good as none."""
    stale: Contents = {}
    for path, data in wanted.items():
        if path not in plan.snapshot.unreadable:
            with files.translating_errors(path):
                held = files.read_if_present(path)
                if held != data and (held or data is not None):
                    stale[path] = data
    return stale


def _keep_all(places: Layout, plan: ThreadPlan, found: list[Quarantined]) -> list[SetAside]:
    tombstones = plan.snapshot.all_tombstones
    is_copy = any(file.copy_of for file in plan.snapshot.markdown)
    forgotten = Forgotten(tombstones) if is_copy else plan.ingest.forgotten
    cleaned = (scrub.without_forgotten_text(item, forgotten) for item in found)
    return [quarantine.describe(places, item, quarantine.keep(places, item)) for item in cleaned]
