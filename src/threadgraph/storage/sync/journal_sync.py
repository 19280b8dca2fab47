"""Keeping the journal's files in step with the graph, under the same rules as a thread's."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain import journal, records, union
from threadgraph.domain.records import Record
from threadgraph.domain.reports import SetAside
from threadgraph.domain.tombstones import Forgotten
from threadgraph.domain.union import Log
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb import checkpoints, journal_queries, logs
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.journal_queries import JOURNAL
from threadgraph.storage.mirror import files, jsonl, locks, quarantine, scaffold, snapshot
from threadgraph.storage.mirror.layout import FileStat, Layout, stat_of
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.sync import journal_memo, post_commit, reconcile, scrub
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.ingestion import describe_displaced
from threadgraph.storage.sync.store import Store

_TAIL_BYTES = 1 << 16


@dataclass
class JournalOutcome:
    came_in: list[Record] = field(default_factory=list)
    went_out: list[Record] = field(default_factory=list)
    held_back: int = 0
    written: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)


def take_in(store: Store) -> list[Quarantined]:
    """The half of a sync that a read does. Returns the damage that it met."""
    with locks.writing(store.layout, JOURNAL):
        plan = _Plan(store.graph, store.layout)
        for item in plan.displaced:
            kept = quarantine.keep(store.layout, item)
            store.notify(str(quarantine.describe(store.layout, item, kept)))
        journal_queries.commit(store.graph, plan.came_in, store.origin(), unmirrored=False)
        checkpoints.save(store.graph, [Checkpoint(JOURNAL, signature(plan.stats))])
    return plan.quarantined


def add(store: Store, new: Sequence[Record], *, are_fresh: bool = False) -> None:
    """Commit new lines, then mirror them. `are_fresh` says that no fact follows from them yet."""
    writer = JournalWriter(store)
    writer.add(new, are_fresh=are_fresh)
    writer.finish()


class JournalWriter:
    """Adds lines in batches. Each batch is durable at once, and the costly work waits for `finish`.

    That is deriving the facts, and rewriting the files if appending left them out of order.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._epoch = store.graph.head().epoch
        self._is_in_order = True

    def add(self, new: Sequence[Record], *, are_fresh: bool = False) -> None:
        store, layout, graph = self._store, self._store.layout, self._store.graph
        with locks.writing(layout, JOURNAL):
            seen = checkpoints.load(graph, JOURNAL) or Checkpoint(JOURNAL, signature({}))
            is_as_seen = seen.signature == signature(_stats(layout))
            by_file = {path: lines for path, lines in _by_file(layout, new).items() if lines}
            head, version = graph.head(), journal_queries.versions(graph).journal
            memo = journal_memo.of_lines(store.layout, head)
            was_whole = memo.read() == version
            # After a forgetting, these lines may be evidence of the very source that it removed.
            self._is_in_order &= head.epoch == self._epoch
            may_append = (
                is_as_seen
                and JOURNAL not in head.unmirrored
                and all(record.kind != records.FORGET for record in new)
                and all(map(_ends_a_line, by_file))
            )
            origin = store.origin()
            version += journal_queries.commit(
                graph, new, origin, unmirrored=True, are_fresh=are_fresh
            )
            with _already_saved():
                if not may_append:
                    _report(store, _reconcile(store, BranchScope(store), dry_run=False))
                    return
                scaffold.complete(layout)
                for path, lines in by_file.items():
                    self._is_in_order &= _comes_last(lines[0], path)
                    files.append(path, jsonl.render(record.line for record in lines))
                _mark_mirrored(store, OUT_OF_STEP)
            if was_whole and self._is_in_order:
                memo.keep(version)

    def finish(self) -> None:
        store = self._store
        if self._is_in_order:
            post_commit.run(store)
            return
        with _already_saved():
            _report(store, reconcile_journal(store, BranchScope(store)))


def reconcile_journal(
    store: Store, scope: BranchScope, *, dry_run: bool = False, threads_wait: bool = False
) -> JournalOutcome:
    """`threads_wait` says that threads' records are held back, and those can retire facts."""
    with locks.writing(store.layout, JOURNAL):
        if dry_run:
            return _reconcile(store, scope, dry_run=True, threads_wait=threads_wait)
        post_commit.run(store)
        graph, layout = store.graph, store.layout
        head, has_page = graph.head(), layout.facts_page.exists()
        is_whole = (
            journal_memo.of_lines(store.layout, head).read()
            == journal_queries.versions(graph).journal
        )
        if not is_whole or (layout.evidence.exists() and not has_page):
            return _reconcile(store, scope, dry_run=False, threads_wait=threads_wait)
        outcome, page_waits = (
            JournalOutcome(),
            threads_wait and store.facts.pages_can_wait(store.graph, store.layout),
        )
        if has_page and not page_waits:
            _write_pages(store, outcome)
        _mark_mirrored(store, OUT_OF_STEP if page_waits else head.revision)
        return outcome


def project_facts(store: Store) -> int | None:
    """Write facts.md and knowledge.json. Returns how many facts they hold, if it could."""
    with locks.writing(store.layout, JOURNAL):
        if _is_held_back(store):
            store.notify(
                "facts.md is left as it is, because some facts come from another branch or "
                "checkout. `threadgraph project` writes everything here."
            )
            return None
        seen, outcome = checkpoints.load(store.graph, JOURNAL), JournalOutcome()
        is_as_seen = seen is not None and seen.signature == signature(_stats(store.layout))
        count = _write_pages(store, outcome)
        if is_as_seen and outcome.written:
            seen = Checkpoint(JOURNAL, signature(_stats(store.layout)))
            checkpoints.save(store.graph, [seen])
    _report(store, outcome)
    return count


def _is_held_back(store: Store) -> bool:
    graph, scope = store.graph, BranchScope(store)
    memo = journal_memo.of_lines(store.layout, graph.head())
    if memo.read() == journal_queries.versions(graph).journal or scope.shared_with_code is None:
        return False
    plan = _Plan(store.graph, store.layout)
    return len(plan.local(scope)) < len(plan.log)


def _write_pages(store: Store, outcome: JournalOutcome) -> int:
    memo = journal_memo.of_pages(store.graph, store.layout)
    if (count := memo.read()) is None:
        pages = store.facts.pages(store.graph, store.layout)
        _apply(store.layout, pages.contents, pages.quarantined, outcome, dry_run=False)
        memo.keep(count := pages.fact_count)
    return count


class _Plan:
    """The union of the journal in the graph and on disk."""

    def __init__(self, graph: Graph, layout: Layout) -> None:
        self.stats, self._paths = _stats(layout), layout.journal[:2]
        self.quarantined: list[Quarantined] = []
        self.unreadable: set[Path] = set()
        on_disk: list[Record] = []
        for path, convert in (
            (layout.records, journal.episode_from),
            (layout.evidence, journal.event_from),
        ):
            try:
                on_disk += jsonl.read(str(path), convert, self.quarantined)
            except OSError as error:
                self.unreadable.add(path)
                self.quarantined.append(snapshot.unreadable(str(path), error))
        known, self.origins = journal_queries.load(graph)
        log: Log = dict(known)
        displaced = union.unite(log, on_disk)
        tombstones = [r for r in log.values() if r.kind == records.FORGET]
        tombstones += logs.tombstones(graph) if log else []
        self.forgotten = Forgotten(tombstones)
        self.log = journal.without_sources(log, journal.forgotten_sources(tombstones))
        # Evidence that was being extracted while its source was forgotten.
        self.lingering = {journal.source_of(known[key]) for key in known.keys() - self.log.keys()}
        self.here = {record.id for record in on_disk}
        self.came_in = [record for key, record in self.log.items() if known.get(key) != record]
        self.displaced = [
            describe_displaced(str(_file_of(layout, lost.record)), lost)
            for lost in displaced
            if lost.record.id in self.log
        ]
        self.quarantined = [item for item in self.quarantined if not self._is_our_torn_line(item)]

    def local(self, scope: BranchScope) -> list[Record]:
        """The lines for this checkout's files."""
        missing = [record for key, record in self.log.items() if key not in self.here]
        wanted = self.here | scope.belonging_here(missing, self.origins, self._paths)
        tombstones = {r.id for r in missing if r.kind == records.FORGET} if self.here else set()
        return [record for key, record in self.log.items() if key in wanted or key in tombstones]

    def _is_our_torn_line(self, item: Quarantined) -> bool:
        """An append that a crash cut short, of a line that the graph has whole."""
        torn = item.data
        if not torn or torn.endswith(b"\n"):
            return False
        missing = (record for key, record in self.log.items() if key not in self.here)
        return any(records.encode(record.line).encode().startswith(torn) for record in missing)


def _reconcile(
    store: Store, scope: BranchScope, *, dry_run: bool, threads_wait: bool = False
) -> JournalOutcome:
    graph, layout = store.graph, store.layout
    memo, version = (
        journal_memo.of_lines(store.layout, graph.head()),
        journal_queries.versions(graph).journal,
    )
    plan = _Plan(store.graph, store.layout)
    local = plan.local(scope)
    outcome = JournalOutcome(plan.came_in, [r for r in local if r.id not in plan.here])
    outcome.held_back = len(plan.log) - len(local)
    contents = {
        path: jsonl.render(record.line for record in lines)
        for path, lines in _by_file(layout, local).items()
        if path not in plan.unreadable
    }
    found = plan.quarantined + plan.displaced
    if not dry_run:
        version += journal_queries.commit(graph, plan.came_in, scope.origin, unmirrored=False)
        if lingering := sorted(plan.lingering - {journal.OVERRIDES}):
            journal_queries.forget_again(graph, lingering)
        post_commit.run(store)
    revision = store.graph.head().revision
    has_facts = layout.facts_page.exists() or any(r.kind == journal.EVIDENCE for r in local)
    page_waits = _page_waits(store, plan, bool(outcome.held_back), threads_wait)
    if has_facts and not page_waits:
        pages = store.facts.pages(graph, layout)
        contents, found = contents | pages.contents, found + pages.quarantined
    found = [scrub.without_forgotten_text(item, plan.forgotten) for item in found]
    if _stats(layout) != plan.stats:
        return _reconcile(store, scope, dry_run=dry_run, threads_wait=threads_wait)
    _apply(layout, contents, found, outcome, dry_run=dry_run)
    if not dry_run and not plan.unreadable:
        _mark_mirrored(store, OUT_OF_STEP if outcome.held_back or page_waits else revision)
        if local and not outcome.held_back:
            memo.keep(version)
    return outcome


def _page_waits(store: Store, plan: _Plan, lines_wait: bool, threads_wait: bool) -> bool:
    """The graph's facts include other branches', which must not reach this one's page unasked."""
    may_show_forgotten = plan.forgotten and store.layout.facts_page.exists()
    if lines_wait and not may_show_forgotten:
        return True
    return (lines_wait or threads_wait) and store.facts.pages_can_wait(store.graph, store.layout)


def _report(store: Store, outcome: JournalOutcome) -> None:
    for item in outcome.set_aside:
        store.notify(str(item))


@contextlib.contextmanager
def _already_saved() -> Iterator[None]:
    try:
        yield
    except MirrorError as error:
        raise MirrorError(f"{error} {reconcile.SAVED}") from error


def _mark_mirrored(store: Store, in_step_at: int) -> None:
    seen = Checkpoint(JOURNAL, signature(_stats(store.layout)), in_step_at)
    checkpoints.save(store.graph, [seen], mirrored=[JOURNAL])


def _stats(layout: Layout) -> dict[str, FileStat]:
    return {path: stat_of(path) for path in layout.journal}


def _file_of(layout: Layout, record: Record) -> Path:
    return layout.records if record.kind == records.EPISODE else layout.evidence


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


def _apply(
    layout: Layout,
    contents: dict[Path, bytes],
    found: list[Quarantined],
    outcome: JournalOutcome,
    *,
    dry_run: bool,
) -> None:
    for item in found:
        kept = None if dry_run else quarantine.keep(layout, item)
        outcome.set_aside.append(quarantine.describe(layout, item, kept))
    for path, data in contents.items():
        with files.translating_errors(path):
            is_stale = (files.read_if_present(path) or b"") != data
        if is_stale:
            outcome.written.append(str(path))
        if is_stale and not dry_run:
            # An emptied file stays, as git cannot merge a deletion with someone's new lines.
            files.write(path, data, durable=True, locked=True)
    if outcome.written and not dry_run:
        outcome.written += scaffold.complete(layout)
