"""Keeping the journal's files in step with the graph, under the same rules as a thread's."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.errors import MirrorError
from threadgraph.mirror import asides, files, jsonl, locks, scaffold, snapshot
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import Layout, Stamp, stamp_of
from threadgraph.model import journal, records, union
from threadgraph.model.records import Record
from threadgraph.model.reports import SetAside
from threadgraph.model.tombstones import Forgotten
from threadgraph.model.union import Log
from threadgraph.store import knowledge, ledger
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import OUT_OF_STEP, Seen
from threadgraph.sync import chores, fact_pages, journal_memo, reconcile, scrub
from threadgraph.sync.intake import describe_displaced
from threadgraph.sync.reach import Reach
from threadgraph.sync.survey import signature
from threadgraph.workspace import Workspace

_TAIL_BYTES = 1 << 16


@dataclass
class JournalOutcome:
    came_in: list[Record] = field(default_factory=list)
    went_out: list[Record] = field(default_factory=list)
    held_back: int = 0
    written: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)


def take_in(workspace: Workspace) -> list[Aside]:
    """The half of a sync that a read does. Returns the damage that it met."""
    with locks.writing(workspace.layout, JOURNAL):
        plan = _Plan(workspace)
        for aside in plan.displaced:
            kept = asides.keep(workspace.layout, aside)
            workspace.notify(str(reconcile.describe(workspace, aside, kept)))
        knowledge.commit_journal(workspace.graph, plan.came_in, workspace.home(), pending=False)
        ledger.mark_seen(workspace.graph, [Seen(JOURNAL, signature(plan.stamps))])
    return plan.asides


def add(workspace: Workspace, new: Sequence[Record], *, are_fresh: bool = False) -> None:
    """Commit new lines, then mirror them. `are_fresh` says that no fact follows from them yet."""
    instalments = Instalments(workspace)
    instalments.add(new, are_fresh=are_fresh)
    instalments.finish()


class Instalments:
    """Lines that come in parts. Each part is safe at once, and what is costly is done last, once.

    That is deriving the facts, and rewriting the files if appending left them out of order.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._epoch = workspace.graph.head().epoch
        self._is_in_order = True

    def add(self, new: Sequence[Record], *, are_fresh: bool = False) -> None:
        workspace, layout, graph = self._workspace, self._workspace.layout, self._workspace.graph
        with locks.writing(layout, JOURNAL):
            seen = ledger.seen(graph, JOURNAL) or Seen(JOURNAL, signature({}))
            is_as_seen = seen.signature == signature(_stamps(layout))
            by_file = {path: lines for path, lines in _by_file(layout, new).items() if lines}
            head, version = graph.head(), knowledge.journal_version(graph)
            memo = journal_memo.of_lines(workspace, head)
            was_whole = memo.read() == version
            # After a forgetting, these lines may be evidence of the very source that it removed.
            self._is_in_order &= head.epoch == self._epoch
            may_append = (
                is_as_seen
                and JOURNAL not in head.pending
                and all(record.kind != records.FORGET for record in new)
                and all(map(_ends_a_line, by_file))
            )
            home = workspace.home()
            version += knowledge.commit_journal(graph, new, home, pending=True, are_fresh=are_fresh)
            with _already_saved():
                if not may_append:
                    _report(workspace, _reconcile(workspace, Reach(workspace), dry_run=False))
                    return
                scaffold.complete(layout)
                for path, lines in by_file.items():
                    self._is_in_order &= _comes_last(lines[0], path)
                    files.append(path, jsonl.render(record.line for record in lines))
                _mark_mirrored(workspace, OUT_OF_STEP)
            if was_whole and self._is_in_order:
                memo.keep(version)

    def finish(self) -> None:
        workspace = self._workspace
        if self._is_in_order:
            chores.run(workspace)
            return
        with _already_saved():
            _report(workspace, reconcile_journal(workspace, Reach(workspace)))


def reconcile_journal(
    workspace: Workspace, reach: Reach, *, dry_run: bool = False, threads_wait: bool = False
) -> JournalOutcome:
    """`threads_wait` says that threads' records are held back, and those can retire facts."""
    with locks.writing(workspace.layout, JOURNAL):
        if dry_run:
            return _reconcile(workspace, reach, dry_run=True, threads_wait=threads_wait)
        chores.run(workspace)
        graph, layout = workspace.graph, workspace.layout
        head, has_page = graph.head(), layout.facts_page.exists()
        is_whole = journal_memo.of_lines(workspace, head).read() == knowledge.journal_version(graph)
        if not is_whole or (layout.evidence.exists() and not has_page):
            return _reconcile(workspace, reach, dry_run=False, threads_wait=threads_wait)
        outcome, page_waits = JournalOutcome(), threads_wait and fact_pages.can_wait(workspace)
        if has_page and not page_waits:
            _write_pages(workspace, outcome)
        _mark_mirrored(workspace, OUT_OF_STEP if page_waits else head.revision)
        return outcome


def project_facts(workspace: Workspace) -> int:
    """Write facts.md and knowledge.json. Returns how many facts they hold."""
    with locks.writing(workspace.layout, JOURNAL):
        if _is_held_back(workspace):
            workspace.notify(
                "facts.md is left as it is, because some facts come from another branch or "
                "checkout. `threadgraph project` writes everything here."
            )
            return len(knowledge.current_beliefs(workspace.graph))
        seen, outcome = ledger.seen(workspace.graph, JOURNAL), JournalOutcome()
        is_as_seen = seen is not None and seen.signature == signature(_stamps(workspace.layout))
        count = _write_pages(workspace, outcome)
        if is_as_seen and outcome.written:
            seen = Seen(JOURNAL, signature(_stamps(workspace.layout)))
            ledger.mark_seen(workspace.graph, [seen])
    _report(workspace, outcome)
    return count


def _is_held_back(workspace: Workspace) -> bool:
    graph, reach = workspace.graph, Reach(workspace)
    memo = journal_memo.of_lines(workspace, graph.head())
    if memo.read() == knowledge.journal_version(graph) or reach.shared_with_code is None:
        return False
    plan = _Plan(workspace)
    return len(plan.local(reach)) < len(plan.log)


def _write_pages(workspace: Workspace, outcome: JournalOutcome) -> int:
    memo = journal_memo.of_pages(workspace)
    if (count := memo.read()) is None:
        facts = knowledge.current_beliefs(workspace.graph)
        _apply(workspace, *fact_pages.plan(workspace, facts), outcome, dry_run=False)
        memo.keep(count := len(facts))
    return count


class _Plan:
    """The union of the journal in the graph and on disk."""

    def __init__(self, workspace: Workspace) -> None:
        layout = workspace.layout
        self.stamps, self._paths = _stamps(layout), layout.journal[:2]
        self.asides: list[Aside] = []
        self.unreadable: set[Path] = set()
        on_disk: list[Record] = []
        for path, convert in (
            (layout.records, journal.record_from),
            (layout.evidence, journal.note_from),
        ):
            try:
                on_disk += jsonl.read(str(path), convert, self.asides)
            except OSError as error:
                self.unreadable.add(path)
                self.asides.append(snapshot.unreadable(str(path), error))
        known, self.homes = knowledge.load_journal(workspace.graph)
        log: Log = dict(known)
        displaced = union.unite(log, on_disk)
        stones = [r for r in log.values() if r.kind == records.FORGET]
        stones += scrub.tombstones(workspace.graph) if log else []
        self.forgotten = Forgotten(stones)
        self.log = journal.without_sources(log, journal.forgotten_sources(stones))
        # Evidence that was being extracted while its source was forgotten.
        self.lingering = {journal.source_of(known[key]) for key in known.keys() - self.log.keys()}
        self.here = {record.id for record in on_disk}
        self.came_in = [record for key, record in self.log.items() if known.get(key) != record]
        self.displaced = [
            describe_displaced(str(_file_of(layout, lost.record)), lost)
            for lost in displaced
            if lost.record.id in self.log
        ]
        self.asides = [aside for aside in self.asides if not self._is_our_torn_line(aside)]

    def local(self, reach: Reach) -> list[Record]:
        """The lines for this checkout's files."""
        missing = [record for key, record in self.log.items() if key not in self.here]
        wanted = self.here | reach.belonging_here(missing, self.homes, self._paths)
        stones = {r.id for r in missing if r.kind == records.FORGET} if self.here else set()
        return [record for key, record in self.log.items() if key in wanted or key in stones]

    def _is_our_torn_line(self, aside: Aside) -> bool:
        """An append that a crash cut short, of a line that the graph has whole."""
        torn = aside.data
        if not torn or torn.endswith(b"\n"):
            return False
        missing = (record for key, record in self.log.items() if key not in self.here)
        return any(records.encode(record.line).encode().startswith(torn) for record in missing)


def _reconcile(
    workspace: Workspace, reach: Reach, *, dry_run: bool, threads_wait: bool = False
) -> JournalOutcome:
    graph, layout = workspace.graph, workspace.layout
    memo, version = journal_memo.of_lines(workspace, graph.head()), knowledge.journal_version(graph)
    plan = _Plan(workspace)
    local = plan.local(reach)
    outcome = JournalOutcome(plan.came_in, [r for r in local if r.id not in plan.here])
    outcome.held_back = len(plan.log) - len(local)
    contents = {
        path: jsonl.render(record.line for record in lines)
        for path, lines in _by_file(layout, local).items()
        if path not in plan.unreadable
    }
    found = plan.asides + plan.displaced
    if not dry_run:
        version += knowledge.commit_journal(graph, plan.came_in, reach.home, pending=False)
        if lingering := sorted(plan.lingering - {journal.RULINGS}):
            workspace.graph.write("knowledge/forget_again", ids=lingering)
        chores.run(workspace)
    revision = workspace.graph.head().revision
    has_facts = layout.facts_page.exists() or any(r.kind == journal.EVIDENCE for r in local)
    page_waits = _page_waits(workspace, plan, bool(outcome.held_back), threads_wait)
    if has_facts and not page_waits:
        pages, typed = fact_pages.plan(workspace, knowledge.current_beliefs(workspace.graph))
        contents, found = contents | pages, found + typed
    found = [scrub.without_forgotten_text(aside, plan.forgotten) for aside in found]
    if _stamps(layout) != plan.stamps:
        return _reconcile(workspace, reach, dry_run=dry_run, threads_wait=threads_wait)
    _apply(workspace, contents, found, outcome, dry_run=dry_run)
    if not dry_run and not plan.unreadable:
        _mark_mirrored(workspace, OUT_OF_STEP if outcome.held_back or page_waits else revision)
        if local and not outcome.held_back:
            memo.keep(version)
    return outcome


def _page_waits(workspace: Workspace, plan: _Plan, lines_wait: bool, threads_wait: bool) -> bool:
    """The graph's facts include other branches', which must not reach this one's page unasked."""
    may_show_forgotten = plan.forgotten and workspace.layout.facts_page.exists()
    if lines_wait and not may_show_forgotten:
        return True
    return (lines_wait or threads_wait) and fact_pages.can_wait(workspace)


def _apply(
    workspace: Workspace,
    contents: dict[Path, bytes],
    found: list[Aside],
    outcome: JournalOutcome,
    *,
    dry_run: bool,
) -> None:
    for aside in found:
        kept = None if dry_run else asides.keep(workspace.layout, aside)
        outcome.set_aside.append(reconcile.describe(workspace, aside, kept))
    for path, data in contents.items():
        with files.translating_errors(path):
            is_stale = (files.read_if_present(path) or b"") != data
        if is_stale:
            outcome.written.append(str(path))
        if is_stale and not dry_run:
            # An emptied file stays, as git cannot merge a deletion with someone's new lines.
            files.write(path, data, durable=True, alone=True)
    if outcome.written and not dry_run:
        outcome.written += scaffold.complete(workspace.layout)


def _report(workspace: Workspace, outcome: JournalOutcome) -> None:
    for aside in outcome.set_aside:
        workspace.notify(str(aside))


@contextlib.contextmanager
def _already_saved() -> Iterator[None]:
    try:
        yield
    except MirrorError as error:
        raise MirrorError(f"{error} {reconcile.SAVED}") from error


def _mark_mirrored(workspace: Workspace, in_step_at: int) -> None:
    seen = Seen(JOURNAL, signature(_stamps(workspace.layout)), in_step_at)
    ledger.mark_seen(workspace.graph, [seen], mirrored=[JOURNAL])


def _stamps(layout: Layout) -> dict[str, Stamp]:
    return {path: stamp_of(path) for path in layout.journal}


def _file_of(layout: Layout, record: Record) -> Path:
    return layout.records if record.kind == records.RECORD else layout.evidence


def _by_file(layout: Layout, lines: Sequence[Record]) -> dict[Path, list[Record]]:
    grouped: dict[Path, list[Record]] = {layout.records: [], layout.evidence: []}
    for record in records.in_order(lines):
        grouped[_file_of(layout, record)].append(record)
    return grouped


def _ends_a_line(path: Path) -> bool:
    """Whether a line can be appended: not to a torn one, nor to a file that was saved as UTF-16."""
    try:
        return _tail(path, 2) in (b"", b"}\n")
    except OSError:
        return False


def _comes_last(record: Record, path: Path) -> bool:
    try:
        lines = _tail(path, _TAIL_BYTES).splitlines()
        return not lines or Record.of(json.loads(lines[-1])).order < record.order
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _tail(path: Path, size: int) -> bytes:
    try:
        with files.open_regular(path) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
            return file.read()
    except FileNotFoundError:
        return b""
