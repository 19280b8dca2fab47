"""Keeping the journal's files in step with the graph, under the same rules as a thread's."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain import journal, records
from threadgraph.domain.records import Record
from threadgraph.domain.reports import SetAside
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb import checkpoints, journal_queries
from threadgraph.storage.falkordb.checkpoints import OUT_OF_STEP, Checkpoint
from threadgraph.storage.falkordb.journal_queries import JOURNAL
from threadgraph.storage.mirror import (
    files,
    journal_files,
    jsonl,
    quarantine,
)
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.sync import journal_memo, post_commit, reconcile, scrub
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.journal_plan import JournalPlan
from threadgraph.storage.sync.store import Store


@dataclass
class JournalOutcome:
    came_in: list[Record] = field(default_factory=list)
    went_out: list[Record] = field(default_factory=list)
    held_back: int = 0
    written: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    orphans: list[Record] = field(default_factory=list)


def take_in(store: Store, scope: BranchScope) -> list[Quarantined]:
    """The half of a sync that a read does. Returns the damage that it met."""
    layout = store.layout
    with store.locks.writing(JOURNAL):
        plan = JournalPlan(store.graph, layout, scope)
        for item in plan.displaced:
            store.notify(str(quarantine.set_aside(layout, item)))
        _commit(store, plan, scope.origin)
        stats = plan.read.stats
        is_ours = layout.format > 1 or (plan.read.logged and not plan.local)
        if is_ours and plan.is_readable and not plan.quarantined and _is_ignored(layout, scope):
            with contextlib.suppress(MirrorError):
                if journal_files.stats(layout) == stats:
                    _note_logged(layout, plan, ())
                    _write(layout, plan.projections(), JournalOutcome())
                    stats = journal_files.stats(layout)
        checkpoints.save(store.graph, [Checkpoint(JOURNAL, signature(stats))])
    return plan.quarantined


def refresh_pages(store: Store, scope: BranchScope) -> None:
    """For a read in format 2: bring facts.md up to date, unless someone has typed in it."""
    layout = store.layout
    if store.decides and (layout.facts_page.exists() or layout.evidence.exists()):
        with store.locks.writing(JOURNAL), contextlib.suppress(MirrorError):
            if _is_ignored(layout, scope):
                _write_pages(store, JournalOutcome(), is_read=True)


def add(
    store: Store, new: Sequence[Record], *, are_fresh: bool = False, are_known: bool = False
) -> None:
    """Commit new lines, then mirror them.

    `are_fresh` says that no fact follows from them yet. `are_known`: the files may have them.
    """
    writer = JournalWriter(store)
    writer.add(new, are_fresh=are_fresh, are_known=are_known)
    writer.finish()


class JournalWriter:
    """Adds lines in batches. Each batch is durable at once, and the costly work waits for `finish`.

    That is deriving the facts, and rewriting the files if appending left them out of order.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._epoch = store.graph.head().epoch
        self._is_in_order = True

    def add(
        self, new: Sequence[Record], *, are_fresh: bool = False, are_known: bool = False
    ) -> None:
        store, layout, graph = self._store, self._store.layout, self._store.graph
        with store.locks.writing(JOURNAL):
            seen = checkpoints.load(graph, JOURNAL) or Checkpoint(JOURNAL, signature({}))
            is_as_seen = seen.signature == signature(journal_files.stats(layout))
            by_file = {
                path: lines for path, lines in journal_files.by_file(layout, new).items() if lines
            }
            head, version = graph.head(), journal_queries.versions(graph).journal
            memo = journal_memo.of_lines(store.layout, head)
            was_whole = memo.read() == version
            # After a forgetting, these lines may be evidence of the very source that it removed.
            self._is_in_order &= head.epoch == self._epoch
            may_append = (
                is_as_seen
                and JOURNAL not in head.unmirrored
                and not are_known
                and all(record.kind != records.FORGET for record in new)
                and all(map(journal_files.ends_a_line, by_file))
            )
            origin = store.origin()
            version += journal_queries.commit(
                graph, new, origin, unmirrored=True, are_fresh=are_fresh
            )
            with reconcile.already_saved():
                if not may_append:
                    written = frozenset(record.id for record in new)
                    _report(store, _reconcile(store, BranchScope(store), written=written))
                    return
                store.complete_scaffold()
                if layout.format > 1:
                    writer = journal_files.writer(layout)
                    writer.append(records.in_order(new))
                    writer.note_logged(record.id for record in new)
                for path, lines in by_file.items():
                    self._is_in_order &= journal_files.comes_last(lines[0], path)
                    data = jsonl.render(record.line for record in lines)
                    files.append(path, data, durable=layout.format == 1)
                _mark_mirrored(store, OUT_OF_STEP)
            if was_whole and self._is_in_order:
                memo.keep(version)

    def finish(self) -> None:
        store = self._store
        if self._is_in_order:
            post_commit.run(store)
            return
        with reconcile.already_saved():
            _report(store, reconcile_journal(store, BranchScope(store)))


def reconcile_journal(
    store: Store, scope: BranchScope, *, dry_run: bool = False, threads_wait: bool = False
) -> JournalOutcome:
    """`threads_wait` says that threads' records are held back, and those can retire facts."""
    with store.locks.writing(JOURNAL):
        if dry_run:
            return _reconcile(store, scope, dry_run=True, threads_wait=threads_wait)
        post_commit.run(store)
        graph, layout = store.graph, store.layout
        head, has_page = graph.head(), layout.facts_page.exists()
        is_whole = (
            journal_memo.of_lines(store.layout, head).read()
            == journal_queries.versions(graph).journal
        )
        is_edited = layout.format > 1 and journal_files.writer(layout).has_edited_segment()
        if is_edited or not is_whole or (layout.evidence.exists() and not has_page):
            return _reconcile(store, scope, threads_wait=threads_wait)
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
    with store.locks.writing(JOURNAL):
        if _is_held_back(store):
            store.notify(
                "facts.md is left as it is, because some facts come from another branch or "
                "checkout. `threadgraph project` writes everything here."
            )
            return None
        count = _write_pages(store, outcome := JournalOutcome())
    _report(store, outcome)
    return count


def _is_held_back(store: Store) -> bool:
    """A shared graph's facts include other checkouts', which must not reach this page unasked."""
    graph, scope = store.graph, BranchScope(store)
    if store.decides or not scope.may_hold_back:
        return False
    memo = journal_memo.of_lines(store.layout, graph.head())
    is_whole = memo.read() == journal_queries.versions(graph).journal
    return not is_whole and bool(JournalPlan(graph, store.layout, scope).away)


def _write_pages(store: Store, outcome: JournalOutcome, *, is_read: bool = False) -> int:
    graph, layout = store.graph, store.layout
    memo = journal_memo.of_pages(graph, layout)
    if (count := memo.read()) is not None:
        return count
    seen, pages = checkpoints.load(graph, JOURNAL), store.facts.pages(graph, layout)
    if not (is_read and pages.quarantined):
        is_as_seen = seen is not None and seen.signature == signature(journal_files.stats(layout))
        outcome.set_aside += [quarantine.set_aside(layout, item) for item in pages.quarantined]
        _write(layout, pages.contents, outcome)
        outcome.written += store.complete_scaffold() if outcome.written and not is_read else []
        memo.keep(pages.fact_count)
        if is_as_seen and outcome.written:
            checkpoints.save(graph, [Checkpoint(JOURNAL, signature(journal_files.stats(layout)))])
    return pages.fact_count


def _reconcile(
    store: Store,
    scope: BranchScope,
    *,
    dry_run: bool = False,
    threads_wait: bool = False,
    written: frozenset[str] = frozenset(),
) -> JournalOutcome:
    graph, layout = store.graph, store.layout
    memo = journal_memo.of_lines(layout, graph.head())
    version = journal_queries.versions(graph).journal
    plan = JournalPlan(graph, layout, scope, written)
    outcome = JournalOutcome(plan.came_in, plan.went_out(), len(plan.away), orphans=plan.orphans())
    contents, repairs = plan.projections(), plan.log_repairs()
    found = plan.quarantined + plan.displaced
    if not dry_run:
        # After the commit, no later plan would know of this text.
        for item in plan.displaced:
            quarantine.keep(layout, scrub.without_forgotten_text(item, plan.forgotten))
        version += _commit(store, plan, scope.origin)
        if plan.lingering:
            journal_queries.forget_again(graph, sorted(plan.lingering))
        post_commit.run(store)
    revision = graph.head().revision
    has_facts = layout.facts_page.exists() or any(r.kind == journal.EVIDENCE for r in plan.local)
    page_waits = not store.decides and _page_waits(store, plan, threads_wait)
    if has_facts and not page_waits:
        pages = store.facts.pages(graph, layout)
        contents, found = contents | pages.contents, found + pages.quarantined
    if journal_files.stats(layout) != plan.read.stats:
        return _reconcile(store, scope, dry_run=dry_run, threads_wait=threads_wait, written=written)
    found = [scrub.without_forgotten_text(item, plan.forgotten) for item in found]
    stays = {*plan.read.segments.records} - {*repairs}
    found = [item for item in found if item.is_damage or item.path not in stays]
    outcome.set_aside += [quarantine.set_aside(layout, item, dry_run=dry_run) for item in found]
    new = outcome.went_out if layout.format > 1 else []
    outcome.written += repairs
    if dry_run:
        outcome.written += [*map(str, _stale(contents)), *[f"{layout.journal_log}/"] * bool(new)]
        return outcome
    if new or repairs or _stale(contents):
        outcome.written += store.complete_scaffold()
    writer = journal_files.writer(layout)
    writer.finish_twin(plan.read.segments)
    for path, data in repairs.items():
        files.write_or_remove(path, data, durable=True)
    outcome.written += [writer.append(new)] if new else []
    _note_logged(layout, plan, new)
    _write(layout, contents, outcome)
    if plan.is_readable:
        _mark_mirrored(store, OUT_OF_STEP if plan.away or page_waits else revision)
        if plan.local and not plan.away:
            memo.keep(version)
    return outcome


def _commit(store: Store, plan: JournalPlan, origin: str) -> int:
    """Returns by how much it raised the journal's version."""
    raised = journal_queries.commit(store.graph, plan.came_in, origin, unmirrored=False)
    wanted = plan.away if store.decides else set()
    marked = (plan.stored.unmerged & plan.log.keys()) - {record.id for record in plan.came_in}
    for record_ids, unmerged in ((wanted - marked, True), (marked - wanted, False)):
        moved = [plan.log[key] for key in sorted(record_ids)]
        raised += journal_queries.mark_unmerged(store.graph, moved, unmerged=unmerged)
    return raised


def _page_waits(store: Store, plan: JournalPlan, threads_wait: bool) -> bool:
    may_show_forgotten = plan.forgotten and store.layout.facts_page.exists()
    if plan.away and not may_show_forgotten:
        return True
    return bool(plan.away or threads_wait) and store.facts.pages_can_wait(store.graph, store.layout)


def _is_ignored(layout: Layout, scope: BranchScope) -> bool:
    present = [path for path in layout.journal if os.path.isfile(path)]
    return not present or scope.tracked.isdisjoint(present)


def _note_logged(layout: Layout, plan: JournalPlan, new: Sequence[Record]) -> None:
    writer = journal_files.writer(layout)
    if layout.format > 1 and (held := plan.read.segments.ids() | {record.id for record in new}):
        writer.note_logged(held - plan.read.logged)


def _stale(contents: Mapping[Path, bytes]) -> list[Path]:
    def held(path: Path) -> bytes:
        with files.translating_errors(path):
            return files.read_if_present(path) or b""

    return [path for path, data in contents.items() if held(path) != data]


def _write(layout: Layout, contents: Mapping[Path, bytes], outcome: JournalOutcome) -> None:
    is_left_over = layout.format == 1 and journal_files.writer(layout).logged_ids()
    for path in _stale(contents):
        outcome.written.append(str(path))
        # In format 1 an emptied file stays, as git cannot merge a deletion with new lines.
        data = contents[path] or (b"" if layout.format == 1 and not is_left_over else None)
        files.write_or_remove(path, data, durable=layout.format == 1, locked=True)
    if is_left_over and layout.records in contents:
        journal_files.writer(layout).drop_logged()


def _report(store: Store, outcome: JournalOutcome) -> None:
    for item in outcome.set_aside:
        store.notify(str(item))


def _mark_mirrored(store: Store, in_step_at: int) -> None:
    seen = Checkpoint(JOURNAL, signature(journal_files.stats(store.layout)), in_step_at)
    checkpoints.save(store.graph, [seen], mirrored=[JOURNAL])
