"""What comes before every read: finish unfinished work, and take in files that changed.

Apart from finishing a write that died, this changes no file that git tracks.
"""

from collections.abc import Iterable, Mapping, Sequence

from threadgraph.errors import MirrorError
from threadgraph.mirror import asides, locks, scaffold
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import Scan, Stamp, ThreadFiles, stamp_of
from threadgraph.mirror.snapshot import Snapshot
from threadgraph.model import times
from threadgraph.store import changes, ledger
from threadgraph.store.changes import Origin
from threadgraph.store.graph import Head, batches
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import OUT_OF_STEP, Seen, StoredThread
from threadgraph.sync import chores, journal_sync, projection, reconcile
from threadgraph.sync.reach import Reach
from threadgraph.sync.reconcile import MonolithCache, signature
from threadgraph.sync.thread_plan import plan_intake
from threadgraph.workspace import Workspace

MONOLITH = "#monolith"
_THREADS_A_BATCH = 20
_BIG_IMPORT = 500


class Survey:
    """Every file of the mirror, and how it looked."""

    def __init__(self, workspace: Workspace) -> None:
        places = workspace.layout
        self.scan: Scan = places.scan()
        groups = {key: found.paths for key, found in self.scan.threads.items()}
        groups[MONOLITH] = places.monolith
        groups[JOURNAL] = journal_sync.paths(places)
        self.stamps = {key: {p: stamp_of(p) for p in paths} for key, paths in groups.items()}

    def changed(self, seen: Mapping[str, Seen]) -> set[str]:
        nothing = Seen("", signature({}))
        return {
            key
            for key in self.stamps.keys() | seen.keys()
            if signature(self.stamps.get(key, {})) != seen.get(key, nothing).signature
        }

    def all_stamps(self) -> dict[str, Stamp]:
        return self.scan.folders | {
            p: s for group in self.stamps.values() for p, s in group.items()
        }


class Watch:
    """Spares a caller that asks again the listing of every folder."""

    def __init__(self, _: Workspace) -> None:
        self._last: tuple[Head, dict[str, Stamp]] | None = None

    def remember(self, head: Head, survey: Survey) -> None:
        self._last = head, survey.all_stamps()

    def is_quiet(self, head: Head) -> bool:
        if self._last is None:
            return False
        then, stamps = self._last
        is_same_graph = then.epoch == head.epoch and then.revision <= head.revision
        return is_same_graph and all(stamp_of(path) == stamp for path, stamp in stamps.items())


def finish_unfinished(workspace: Workspace) -> Head:
    """All that a write needs first, as it looks at no other thread's files."""
    scaffold.check_format(workspace.layout)
    scaffold.check_tenant_spelling(workspace.layout)
    head = workspace.graph.head()
    for topic in head.pending:
        try:
            _finish_write(workspace, topic)
        except MirrorError as error:
            workspace.notify(f"An earlier write is in the graph but not yet in the mirror. {error}")
    if head.chores:
        chores.run(workspace)
    return workspace.graph.head() if head.pending or head.chores else head


def catch_up(workspace: Workspace) -> tuple[Head, bool]:
    """The graph's head, and whether any file had to be read."""
    head, watch = finish_unfinished(workspace), workspace.kept(Watch)
    if watch.is_quiet(head):
        return head, False
    survey = Survey(workspace)
    if changed := survey.changed(ledger.all_seen(workspace.graph)):
        # One process imports while the others wait, and then find nothing left.
        with locks.tenant_task(workspace.layout, "intake"):
            survey = Survey(workspace)
            _take_in(workspace, survey, survey.changed(ledger.all_seen(workspace.graph)))
        head = workspace.graph.head()
    watch.remember(head, survey)
    return head, bool(changed)


def _finish_write(workspace: Workspace, topic: str) -> None:
    # Its writer may be alive and about to finish, and then holds this lock.
    with locks.tenant_task(workspace.layout, f"write {topic.casefold()}"):
        if topic not in workspace.graph.head().pending:
            return
    if topic == JOURNAL:
        set_aside = journal_sync.reconcile_journal(workspace, Reach(workspace)).set_aside
    else:
        set_aside = reconcile.reconcile(workspace, topic, Reach(workspace)).set_aside
    for aside in set_aside:
        workspace.notify(str(aside))


def _take_in(workspace: Workspace, survey: Survey, changed: set[str]) -> None:
    graph, found = workspace.graph, survey.scan.threads
    keys, from_monolith = changed - {MONOLITH, JOURNAL}, set()
    if MONOLITH in changed:
        monolith = workspace.kept(MonolithCache).current()
        _warn(workspace, monolith.asides)
        from_monolith = set(monolith.topics)
        found = {key: ThreadFiles(topic) for key, topic in monolith.topics.items()} | found
    todo, home, taken = sorted(keys | from_monolith), workspace.home(), 0
    for done, batch in enumerate(batches(todo, _THREADS_A_BATCH)):
        workspace.progress("Importing threads", done * _THREADS_A_BATCH, len(todo))
        read = [
            reconcile.read_files(workspace, found[key], with_monolith=key in from_monolith)
            for key in batch
            if key in found
        ]
        stored = ledger.load(graph, batch)
        seen = [Seen(key, signature({})) for key in batch if key not in found]
        seen += [take_thread(workspace, each, stored.get(each.files.key), home) for each in read]
        ledger.mark_seen(graph, seen)
        taken += sum(len(each.records) + len(each.markdown) for each in read)
    workspace.progress("Importing threads", len(todo), len(todo))
    if MONOLITH in changed:
        ledger.mark_seen(graph, [Seen(MONOLITH, signature(survey.stamps[MONOLITH]))])
    if JOURNAL in changed:
        _warn(workspace, journal_sync.take_in(workspace))
    chores.run(workspace)
    if taken > _BIG_IMPORT:
        graph.shorten_log()


def take_thread(
    workspace: Workspace, read: Snapshot, stored: StoredThread | None, home: str
) -> Seen:
    key = read.files.key
    for attempt in ledger.attempts(key):
        stored = ledger.load(workspace.graph, [key]).get(key) if attempt else stored
        stored = stored or StoredThread(read.files.topic)
        intake = plan_intake(stored, read, times.now(), thorough=False)
        kept = [(aside, asides.keep(workspace.layout, aside)) for aside in intake.displaced]
        if intake.log == stored.log or ledger.commit(
            workspace.graph,
            changes.plan_change(stored, intake.log, intake.state, Origin(home=home)),
        ):
            for aside, path in kept:
                workspace.notify(str(reconcile.describe(workspace, aside, path)))
            _warn(workspace, intake.asides)
            markdown = _markdown_of(workspace, read, intake.state.topic) if intake.log else None
            return Seen(key, signature(read.stamps), OUT_OF_STEP, markdown)
    raise AssertionError("attempts end by raising")


def _markdown_of(workspace: Workspace, read: Snapshot, topic: str) -> str | None:
    paths: Sequence[str] = read.files.markdown
    if len(paths) == 1 and paths[0] == workspace.layout.new_markdown_file(topic):
        return workspace.layout.relative(paths[0])
    path = projection.markdown_path(workspace.layout, read, topic, None)
    return workspace.layout.relative(path) if path in paths else None


def _warn(workspace: Workspace, found: Iterable[Aside]) -> None:
    for aside in found:
        if aside.is_damage or "U+FFFD" in aside.reason:
            described = reconcile.describe(workspace, aside, None)
            workspace.notify(f"{described}. `threadgraph sync` sets it aside.")
