"""What comes before every read: finish unfinished work, and take in files that changed.

Apart from finishing a write that died, this changes no file that git tracks.
"""

import contextvars
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from threadgraph.errors import MirrorError
from threadgraph.mirror import asides, locks, markdown_render, scaffold, snapshot
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import ThreadFiles
from threadgraph.mirror.snapshot import MarkdownFile, Snapshot
from threadgraph.model import times
from threadgraph.store import changes, ledger
from threadgraph.store.changes import Origin
from threadgraph.store.graph import Head, batches
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import OUT_OF_STEP, Seen, StoredThread
from threadgraph.sync import chores, journal_sync, projection, reconcile
from threadgraph.sync.intake_markdown import describe_copy
from threadgraph.sync.reach import Reach
from threadgraph.sync.reconcile import MonolithCache
from threadgraph.sync.survey import MONOLITH, Survey, Watch, signature
from threadgraph.sync.thread_plan import plan_intake
from threadgraph.workspace import Workspace

_THREADS_A_BATCH = 20
_BIG_IMPORT_BYTES = 1_000_000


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
    todo, home = sorted(keys | from_monolith), workspace.home()
    # Entries mention what came before them, so this way most find their targets there.
    todo.sort(key=lambda key: snapshot.first_timestamp(found[key]) if key in found else b"")

    def take(loaded: Mapping[str, StoredThread], key: str) -> Seen:
        if key not in found:
            return Seen(key, signature({}))
        read = reconcile.read_files(workspace, found[key], with_monolith=key in from_monolith)
        return _take_thread(workspace, read, loaded, home)

    # With two at a time, the engine stores one thread while the next is being planned.
    with ThreadPoolExecutor(2) as pool:
        for done, batch in enumerate(batches(todo, _THREADS_A_BATCH)):
            workspace.progress("Importing threads", done * _THREADS_A_BATCH, len(todo))
            loaded = ledger.load(graph, batch)
            # The context carries a thread's warnings to whoever made this call.
            tasks = [pool.submit(contextvars.copy_context().run, take, loaded, k) for k in batch]
            ledger.mark_seen(graph, [task.result() for task in tasks])
    workspace.progress("Importing threads", len(todo), len(todo))
    if MONOLITH in changed:
        ledger.mark_seen(graph, [Seen(MONOLITH, signature(survey.stamps[MONOLITH]))])
    if JOURNAL in changed:
        _warn(workspace, journal_sync.take_in(workspace))
    chores.run(workspace)
    if survey.size_of(changed) > _BIG_IMPORT_BYTES:
        graph.shorten_log()


def _take_thread(
    workspace: Workspace, read: Snapshot, loaded: Mapping[str, StoredThread], home: str
) -> Seen:
    key = read.files.key
    for attempt in ledger.attempts(key):
        loaded = ledger.load(workspace.graph, [key]) if attempt else loaded
        stored = loaded.get(key) or StoredThread(read.files.topic)
        intake = plan_intake(stored, read, times.now(), thorough=False)
        kept = [(aside, asides.keep(workspace.layout, aside)) for aside in intake.displaced]
        if intake.log == stored.log or ledger.commit(
            workspace.graph,
            changes.plan_change(stored, intake.log, intake.state, Origin(home=home)),
        ):
            for aside, path in kept:
                workspace.notify(str(reconcile.describe(workspace, aside, path)))
            _warn(workspace, intake.asides)
            for file in read.markdown:
                _warn_of_changes(workspace, file)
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
        if aside.is_damage or aside.reason in (asides.UNSTORABLE, asides.UNDATED):
            described = reconcile.describe(workspace, aside, None)
            workspace.notify(f"{described}. `threadgraph sync` sets it aside.")


def _warn_of_changes(workspace: Workspace, file: MarkdownFile) -> None:
    name = workspace.layout.relative(file.path)
    if file.copy_of:
        workspace.notify(f"{name} {describe_copy(file)}. `threadgraph sync` sets it aside.")
    elif markdown_render.was_edited(file.data):
        workspace.notify(f"{name} was edited by hand. `threadgraph sync` takes that in.")
