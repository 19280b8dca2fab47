"""Applying one thread's plan: graph first, then the mirror. Every write goes this way."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from threadgraph.domain import topics
from threadgraph.domain.records import Record
from threadgraph.domain.reports import SetAside
from threadgraph.errors import DiskFullError, MirrorError
from threadgraph.storage.falkordb import logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.logs import StoredThread
from threadgraph.storage.mirror.layout import ThreadFiles
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import edit_backup, mirroring, reading
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change, Imported, ThreadPlan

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
    imported: Imported = field(default_factory=Imported)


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
    imported = Imported()
    context = WriteContext(
        origin=scope.origin,
        routes=store.graph.routes,
        unmirrored_for=store.graph.checkout,
        fresh_ids=fresh_ids,
    )
    with store.locks.thread(topic):
        for _ in logs.attempts(topic):
            plan = _plan(store, topic, scope, found)
            if isinstance(change, Snapshot):
                added = (imported := plan.take_import(change)).new
            elif change:
                plan.add(added := change.records(plan.view()))
            mirroring.keep_all(plan, plan.ingest.displaced)
            if plan.typed_on is not None:
                edit_backup.keep(store, plan.typed_on, topic, plan.ingest.typed)
            commit = plan.commit(context)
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
            with already_saved() if is_saved else contextlib.nullcontext():
                if done := mirroring.write_out(store, plan, revision):
                    return Outcome(plan, *done, left_tasks, added, imported)
            change, found = None, None
    raise AssertionError("attempts end by raising")


def preview(store: Store, topic: str, scope: BranchScope, found: ThreadFiles | None) -> Outcome:
    plan = _plan(store, topic, scope, found)
    return Outcome(plan, *mirroring.preview(store.graph, plan))


def _plan(store: Store, topic: str, scope: BranchScope, found: ThreadFiles | None) -> ThreadPlan:
    key = topics.topic_key(topic)
    stored = logs.load(store.graph, [key]).get(key) or StoredThread(topic)
    return reading.plan_thread(store, stored, scope, found, thorough=True)


@contextlib.contextmanager
def already_saved() -> Iterator[None]:
    """So that a caller whose write is in the graph does not repeat it."""
    try:
        yield
    except (MirrorError, DiskFullError) as error:
        raise type(error)(f"{error} {SAVED}") from error
