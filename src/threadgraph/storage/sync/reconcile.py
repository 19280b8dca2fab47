"""The one write path of every log: add the records, commit them, and refresh the files."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from threadgraph.domain.journal import JOURNAL
from threadgraph.domain.records import Record
from threadgraph.errors import DiskFullError, MirrorError
from threadgraph.results.reports import SetAside
from threadgraph.storage.falkordb import logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.mirror.layout import LogFiles
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import journal_plan, mirroring, post_commit, reading
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.plan import Plan
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change

_SAVED = (
    "The change was saved in the graph, so do not repeat it. "
    "Repair the folder, and the next command writes it to the mirror."
)


@dataclass
class Outcome:
    plan: Plan
    written: list[str]
    set_aside: list[SetAside]
    left_tasks: bool = False
    added: Sequence[Record] = ()
    """The records that the change made."""


def reconcile(
    store: Store,
    topic: str,
    scope: BranchScope,
    *,
    change: Change | Snapshot | list[Record] | None = None,
    fresh_ids: Collection[str] = (),
    found: LogFiles | None = None,
    shortcut: Callable[[], Plan | None] = lambda: None,
) -> Outcome:
    """Take in a log's files, add a change, and write the files back.

    Args:
        store: The graph and the mirror.
        topic: A thread's, or JOURNAL.
        scope: Says which records belong to this branch.
        change: What to add: a write, another store's files, or records.
        fresh_ids: Ids that were made this instant, so that nothing can be waiting for them.
        found: The log's files, if they have been listed.
        shortcut: Gives a plan that need not read the whole log, if there is one.
    """
    graph, is_saved, left_tasks, added = store.graph, False, False, list[Record]()
    context = WriteContext(
        origin=scope.origin, routes=graph.routes, unmirrored_for=graph.checkout, fresh_ids=fresh_ids
    )
    with store.locks.log(topic):
        for attempt in logs.attempts(topic):
            plan = (not attempt and shortcut()) or reading.plan(store, scope, topic, found)
            added = added if change is None else [*plan.apply(change)]
            mirroring.keep_all(plan, plan.ingest.displaced)
            with _ending_errors_with(_SAVED if is_saved else "Nothing was saved.", DiskFullError):
                committed = plan.commit(context)
            if committed is None:
                continue
            is_saved, left_tasks = (
                is_saved or change is not None,
                left_tasks or committed.leaves_tasks,
            )
            with _ending_errors_with(_SAVED, *((MirrorError, DiskFullError) if is_saved else ())):
                if done := mirroring.write_out(plan, committed.revision):
                    return Outcome(plan, *done, left_tasks, added)
            change, found = None, None
    raise AssertionError("attempts end by raising")


def preview(store: Store, topic: str, scope: BranchScope, found: LogFiles | None) -> Outcome:
    plan = reading.plan(store, scope, topic, found)
    return Outcome(plan, *mirroring.preview(plan))


def add_to_journal(
    store: Store,
    new: Sequence[Record],
    *,
    are_fresh: bool = False,
    are_known: bool = False,
    batch_of: str | None = None,
) -> None:
    """Commit and mirror some records, and derive the facts that follow.

    Args:
        store: The graph and the mirror.
        new: The records.
        are_fresh: No fact can follow from them yet.
        are_known: The files may have them already.
        batch_of: They are one batch of work that began in this epoch of the graph. Sorting the
            files and deriving the facts wait for `finish_batches`.
    """
    scope, epoch = BranchScope(store), batch_of or store.graph.epoch

    def shortcut() -> Plan | None:
        if are_known:
            return None
        return journal_plan.appending(store, scope, new, epoch, in_any_order=batch_of is not None)

    fresh_ids = [record.id for record in new if are_fresh]
    done = reconcile(store, JOURNAL, scope, change=[*new], fresh_ids=fresh_ids, shortcut=shortcut)
    for item in done.set_aside:
        store.notify(str(item))
    if batch_of is None:
        post_commit.run(store)


def finish_batches(store: Store) -> None:
    if not reading.is_journal_in_step(store):
        add_to_journal(store, [], are_known=True)
    post_commit.run(store)


@contextlib.contextmanager
def _ending_errors_with(sentence: str, *kinds: type[Exception]) -> Iterator[None]:
    """Add a sentence to such errors, so that a caller knows whether to repeat its write."""
    try:
        yield
    except kinds as error:
        raise type(error)(f"{error} {sentence}") from error
