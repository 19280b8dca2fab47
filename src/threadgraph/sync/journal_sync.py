"""Keeping the journal's files in step with the graph, under the same rules as a thread's."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.errors import MirrorError
from threadgraph.mirror import asides, facts_files, files, jsonl, locks, scaffold, snapshot
from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import Layout, Stamp, stamp_of
from threadgraph.model import beliefs, journal, records, union
from threadgraph.model.records import Record
from threadgraph.model.reports import SetAside
from threadgraph.model.tombstones import Forgotten
from threadgraph.model.union import Log
from threadgraph.store import knowledge, ledger
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import OUT_OF_STEP, Seen
from threadgraph.sync import chores, reconcile, scrub
from threadgraph.sync.fact_identity import name_of
from threadgraph.sync.intake import describe_displaced
from threadgraph.sync.reach import Reach
from threadgraph.sync.reconcile import signature
from threadgraph.workspace import Workspace

_TAIL_BYTES = 1 << 16


@dataclass
class JournalOutcome:
    came_in: list[Record] = field(default_factory=list)
    went_out: list[Record] = field(default_factory=list)
    held_back: int = 0
    written: list[str] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)


def paths(layout: Layout) -> list[str]:
    return [str(layout.records), str(layout.evidence), str(layout.facts_page)]


def take_in(workspace: Workspace) -> list[Aside]:
    """The half of a sync that a read does. Returns the damage that it met."""
    with locks.writing(workspace.layout, JOURNAL):
        plan = _Plan(workspace)
        for aside in plan.displaced:
            asides.keep(workspace.layout, aside)
        knowledge.commit_journal(workspace.graph, plan.came_in, workspace.home(), pending=False)
        ledger.mark_seen(workspace.graph, [Seen(JOURNAL, signature(plan.stamps))])
    return plan.asides


def add(workspace: Workspace, new: Sequence[Record]) -> None:
    """Commit new lines, then mirror them: by appending, if that keeps the files in order."""
    layout, graph = workspace.layout, workspace.graph
    with locks.writing(layout, JOURNAL):
        seen = ledger.seen(graph, JOURNAL) or Seen(JOURNAL, signature({}))
        was_whole = (
            seen.signature == signature(_stamps(layout)) and JOURNAL not in graph.head().pending
        )
        knowledge.commit_journal(graph, new, workspace.home(), pending=True)
        try:
            by_file = {path: lines for path, lines in _by_file(layout, new).items() if lines}
            if was_whole and all(_comes_last(lines[0], path) for path, lines in by_file.items()):
                scaffold.complete(layout)
                for path, lines in by_file.items():
                    files.append(path, jsonl.render(record.line for record in lines))
                _mark_mirrored(workspace, OUT_OF_STEP)
                chores.run(workspace)
            else:
                for aside in _reconcile(workspace, Reach(workspace), dry_run=False).set_aside:
                    workspace.notify(str(aside))
        except MirrorError as error:
            raise MirrorError(f"{error} {reconcile.SAVED}") from error


def reconcile_journal(
    workspace: Workspace, reach: Reach, *, dry_run: bool = False
) -> JournalOutcome:
    with locks.writing(workspace.layout, JOURNAL):
        return _reconcile(workspace, reach, dry_run=dry_run)


def project_facts(workspace: Workspace) -> list[SetAside]:
    """Write facts.md and knowledge.json, when the JSONL is known to be in step."""
    with locks.writing(workspace.layout, JOURNAL):
        seen, outcome = ledger.seen(workspace.graph, JOURNAL), JournalOutcome()
        is_as_seen = seen is not None and seen.signature == signature(_stamps(workspace.layout))
        _apply(workspace, *_projections(workspace, may_be_stale=False), outcome, dry_run=False)
        if is_as_seen:
            seen = Seen(JOURNAL, signature(_stamps(workspace.layout)))
            ledger.mark_seen(workspace.graph, [seen])
    return outcome.set_aside


class _Plan:
    """The union of the journal in the graph and on disk."""

    def __init__(self, workspace: Workspace) -> None:
        layout = workspace.layout
        self.stamps = _stamps(layout)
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
        gone = journal.forgotten_sources(stones) | {
            f"entry:{id}" for id in self.forgotten.entry_ids
        }
        self.log = journal.without_sources(log, gone)
        self.here = {record.id for record in on_disk}
        self.came_in = [record for key, record in self.log.items() if known.get(key) != record]
        self.displaced = [
            describe_displaced(str(_file_of(layout, lost.record)), lost)
            for lost in displaced
            if lost.record.id in self.log
        ]
        self.asides = [aside for aside in self.asides if not self._is_our_torn_line(aside)]

    def _is_our_torn_line(self, aside: Aside) -> bool:
        """An append that a crash cut short, of a line that the graph has whole."""
        torn = aside.data
        if not torn or torn.endswith(b"\n"):
            return False
        missing = (record for key, record in self.log.items() if key not in self.here)
        return any(records.encode(record.line).encode().startswith(torn) for record in missing)


def _reconcile(workspace: Workspace, reach: Reach, *, dry_run: bool) -> JournalOutcome:
    layout, plan = workspace.layout, _Plan(workspace)
    missing = [record for key, record in plan.log.items() if key not in plan.here]
    wanted = plan.here | reach.belonging_here(missing, plan.homes, paths(layout)[:2])
    local = [
        r for r in plan.log.values() if r.id in wanted or (plan.here and r.kind == records.FORGET)
    ]
    outcome = JournalOutcome(plan.came_in, [r for r in local if r.id not in plan.here])
    outcome.held_back = len(plan.log) - len(local)
    contents = {
        path: jsonl.render(record.line for record in lines)
        for path, lines in _by_file(layout, local).items()
        if path not in plan.unreadable
    }
    found = [scrub.without_forgotten_text(a, plan.forgotten) for a in plan.asides + plan.displaced]
    if not dry_run:
        knowledge.commit_journal(workspace.graph, plan.came_in, reach.home, pending=False)
        chores.run(workspace)
    revision = workspace.graph.head().revision
    has_facts = layout.facts_page.exists() or any(r.kind == journal.EVIDENCE for r in local)
    # The graph's facts include other branches', which must not reach this one's page unasked.
    if has_facts and (not outcome.held_back or (plan.forgotten and layout.facts_page.exists())):
        pages, typed = _projections(workspace, may_be_stale=bool(plan.forgotten))
        contents, found = contents | pages, found + typed
    if _stamps(layout) != plan.stamps:
        return _reconcile(workspace, reach, dry_run=dry_run)
    _apply(workspace, contents, found, outcome, dry_run=dry_run)
    if not dry_run and not plan.unreadable:
        _mark_mirrored(workspace, OUT_OF_STEP if outcome.held_back else revision)
    return outcome


def _projections(
    workspace: Workspace, *, may_be_stale: bool
) -> tuple[dict[Path, bytes], list[Aside]]:
    layout = workspace.layout
    current = [b for b in knowledge.all_beliefs(workspace.graph) if b.status == beliefs.CURRENT]
    page = facts_files.render_page(current, lambda name: name_of(name).key)
    with files.translating_errors(layout.facts_page):
        old_page = files.read_if_present(layout.facts_page) or b""
    found = []
    if typed := facts_files.typed_into_page(old_page, page, may_be_stale=may_be_stale):
        found.append(
            Aside(str(layout.facts_page), 1, "was edited, and is rewritten from the facts", typed)
        )
    contents = {layout.facts_page: page}
    # Beside riptide's memory.json, knowledge.json is riptide's own file.
    if not layout.knowledge.with_name("memory.json").exists():
        contents[layout.knowledge] = facts_files.render_knowledge(current)
    return contents, found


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
            files.write(path, data, durable=True, alone=True) if data else files.remove(path)
    if outcome.written and not dry_run:
        outcome.written += scaffold.complete(workspace.layout)


def _mark_mirrored(workspace: Workspace, in_step_at: int) -> None:
    seen = Seen(JOURNAL, signature(_stamps(workspace.layout)), in_step_at)
    ledger.mark_seen(workspace.graph, [seen], mirrored=[JOURNAL])


def _stamps(layout: Layout) -> dict[str, Stamp]:
    return {path: stamp_of(path) for path in paths(layout)}


def _file_of(layout: Layout, record: Record) -> Path:
    return layout.records if record.kind == records.RECORD else layout.evidence


def _by_file(layout: Layout, lines: Sequence[Record]) -> dict[Path, list[Record]]:
    grouped: dict[Path, list[Record]] = {layout.records: [], layout.evidence: []}
    for record in records.in_order(lines):
        grouped[_file_of(layout, record)].append(record)
    return grouped


def _comes_last(record: Record, path: Path) -> bool:
    """Whether a line may follow the file's last. A tombstone never may: it calls for a rewrite."""
    try:
        with open(path, "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            *_, last, after = file.read().split(b"\n")
        is_later = Record.of(json.loads(last)).order < record.order
    except FileNotFoundError:
        return record.kind != records.FORGET
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return is_later and not after and record.kind != records.FORGET
