"""Applying one thread's plan: graph first, then the mirror. Every write goes this way."""

import os
from dataclasses import dataclass

from threadgraph.errors import DiskFullError, MirrorError
from threadgraph.mirror import asides, files, layout, locks, monolith, scaffold, snapshot
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.edges import Edge
from threadgraph.mirror.layout import ThreadFiles
from threadgraph.mirror.monolith import Monolith
from threadgraph.mirror.snapshot import Leftovers, Snapshot
from threadgraph.model import mentions, times, topics
from threadgraph.model.reports import SetAside
from threadgraph.model.tombstones import Forgotten
from threadgraph.store import changes, ledger
from threadgraph.store.changes import Origin
from threadgraph.store.ledger import OUT_OF_STEP, Seen, StoredThread
from threadgraph.sync import copies, late_links, projection, scrub
from threadgraph.sync.projection import Contents
from threadgraph.sync.reach import Reach
from threadgraph.sync.survey import signature
from threadgraph.sync.thread_plan import Compose, ThreadPlan, plan_intake
from threadgraph.workspace import Workspace

SAVED = (
    "The change was saved in the graph, so do not repeat it. "
    "Mend the folder, and the next command writes it to the mirror."
)


@dataclass
class Outcome:
    plan: ThreadPlan
    written: list[str]
    set_aside: list[SetAside]
    left_chores: bool = False


def reconcile(
    workspace: Workspace,
    topic: str,
    reach: Reach,
    *,
    compose: Compose | None = None,
    found: ThreadFiles | None = None,
) -> Outcome:
    """Take in the thread's files, add what `compose` adds, and write the files back."""
    is_saved = left_chores = False
    with locks.thread(workspace.layout, topic):
        for _ in ledger.attempts(topic):
            plan = plan_thread(workspace, topic, reach, found)
            if compose:
                compose(plan)
            _keep_all(workspace, plan, plan.intake.displaced)
            change = _change(workspace, plan)
            try:
                revision = (
                    ledger.commit(workspace.graph, change) if change else plan.stored.revision
                )
            except DiskFullError as error:
                raise DiskFullError(
                    f"{error} {SAVED if is_saved else 'Nothing was saved.'}"
                ) from error
            if revision is None:
                continue
            is_saved = is_saved or compose is not None
            left_chores = left_chores or bool(change and change["chores"])
            try:
                if outcome := _write_out(workspace, plan, revision):
                    outcome.left_chores = left_chores
                    return outcome
            except (MirrorError, DiskFullError) as error:
                if not is_saved:
                    raise
                raise type(error)(f"{error} {SAVED}") from error
            compose, found = None, None
    raise AssertionError("attempts end by raising")


def preview(workspace: Workspace, topic: str, reach: Reach, found: ThreadFiles | None) -> Outcome:
    plan = plan_thread(workspace, topic, reach, found)
    stale = _stale(plan, _contents(workspace, plan)[0])
    return Outcome(plan, list(stale), [describe(workspace, a, None) for a in plan.asides({*stale})])


def plan_thread(
    workspace: Workspace, topic: str, reach: Reach, found: ThreadFiles | None
) -> ThreadPlan:
    key = topics.topic_key(topic)
    stored = ledger.load(workspace.graph, [key]).get(key) or StoredThread(topic)
    read = read_files(workspace, _locate(workspace, stored, found))
    if not stored.revision:
        stored.topic = read.files.topic
    intake = plan_intake(stored, read, times.now(), thorough=True)
    return ThreadPlan(stored, read, intake, workspace.layout, reach)


def read_files(
    workspace: Workspace, found: ThreadFiles, *, with_monolith: bool = False
) -> Snapshot:
    read = snapshot.read_thread(found)
    copies.notice(workspace, read)
    if with_monolith or not found.named(layout.ENTRIES):
        read.leftovers = workspace.kept(MonolithCache).current().threads.get(found.key, Leftovers())
    return read


class MonolithCache:
    def __init__(self, workspace: Workspace) -> None:
        self._layout = workspace.layout
        self._read = (signature({}), Monolith())

    def signature(self) -> str:
        return signature({path: layout.stamp_of(path) for path in self._layout.monolith})

    def current(self) -> Monolith:
        if (now := self.signature()) != self._read[0]:
            self._read = (now, monolith.read(self._layout))
        return self._read[1]


def describe(workspace: Workspace, aside: Aside, kept: os.PathLike[str] | None) -> SetAside:
    return SetAside(
        file=workspace.layout.relative(aside.path),
        line=aside.line,
        reason=aside.reason,
        kept_in=workspace.layout.relative(os.fspath(kept)) if kept else None,
        is_damage=aside.is_damage,
    )


def _locate(workspace: Workspace, stored: StoredThread, found: ThreadFiles | None) -> ThreadFiles:
    """Listing folders takes time that grows with the store, so it is kept for the unusual."""
    places, key = workspace.layout, topics.topic_key(stored.topic)
    markdown = f"{places.root}/{stored.markdown}"
    if found is None and not (stored.markdown and os.path.exists(markdown)):
        found = places.scan(only=key).threads.get(key, ThreadFiles(stored.topic))
    if found is None:
        return places.usual_files(stored.topic, markdown)
    # The listing may be older than the lock, so the usual places are looked at again.
    topic = stored.topic if stored.revision else found.topic
    usual = places.usual_files(topic, places.new_markdown_file(topic))
    return found.joined_with(usual)


def _change(workspace: Workspace, plan: ThreadPlan) -> changes.Row | None:
    if not plan.changes_graph:
        return None
    checkout = workspace.graph.checkout
    origin = Origin(home=plan.reach.home, pending_for=checkout, fresh_ids=plan.fresh_ids)
    return changes.plan_change(plan.stored, plan.intake.log, plan.intake.state, origin)


def _write_out(workspace: Workspace, plan: ThreadPlan, revision: int) -> Outcome | None:
    """None if an editor or git changed a file since it was read, and nothing was overwritten."""
    read = plan.snapshot
    wanted, is_whole = _contents(workspace, plan)
    stale = _stale(plan, wanted)
    set_aside = _keep_all(workspace, plan, plan.asides({*stale}))
    written = scaffold.complete(workspace.layout) if plan.local else []
    stamps = dict(read.stamps)
    for path, data in stale.items():
        if layout.stamp_of(path) != read.stamps.get(path):
            return None
        is_record = path.endswith(".jsonl") and not path.endswith(f"/{layout.EDGES}")
        files.write_or_remove(path, data, durable=is_record, alone=True)
        stamps[path] = layout.stamp_of(path)
    blocked = [path for path in wanted if path in read.unreadable]
    in_step_at = revision if is_whole and not read.unreadable else OUT_OF_STEP
    markdown = workspace.layout.relative(plan.markdown) if plan.local_state.exists else None
    seen = Seen(read.files.key, signature(stamps), in_step_at, markdown)
    ledger.mark_seen(workspace.graph, [seen], mirrored=[] if blocked else [seen.key])
    if blocked and any(record.id not in plan.stored.log for record in plan.went_out):
        raise MirrorError(f"Cannot write {blocked[0]}, because it cannot be read.")
    return Outcome(plan, written + list(stale), set_aside)


def _contents(workspace: Workspace, plan: ThreadPlan) -> tuple[Contents, bool]:
    """What the files should hold, and whether that is all that the graph has of the thread."""
    state, key = plan.local_state, plan.snapshot.files.key
    rows = workspace.graph.value("sync/thread_links", key=key)
    target_topics = {Edge(*row[:-1]): row[-1] for row in rows}
    waiting = late_links.waiting(plan, target_topics)
    links = [edge for edge in target_topics if edge not in waiting]
    if plan.held_back:
        meant = {(e.record.id, *p[:2]) for e in state.entries for p in mentions.pointers_of(e, key)}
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


def _keep_all(workspace: Workspace, plan: ThreadPlan, found: list[Aside]) -> list[SetAside]:
    stones = plan.snapshot.all_tombstones
    is_copy = any(file.copy_of for file in plan.snapshot.markdown)
    forgotten = Forgotten(stones) if is_copy else plan.intake.forgotten
    cleaned = (scrub.without_forgotten_text(aside, forgotten) for aside in found)
    return [describe(workspace, aside, asides.keep(workspace.layout, aside)) for aside in cleaned]
