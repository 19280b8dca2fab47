"""`sync` and `project`: every thread and the journal, brought into step."""

import os
from collections.abc import Iterable

from threadgraph.domain import records
from threadgraph.domain.journal import JOURNAL
from threadgraph.domain.records import Record
from threadgraph.errors import MirrorError
from threadgraph.results.reports import Flow, SetAside, SyncReport
from threadgraph.storage.falkordb import checkpoints, logs
from threadgraph.storage.falkordb.checkpoints import Checkpoint
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.mirror import files, formats, jsonl, quarantine
from threadgraph.storage.mirror.layout import LogFiles
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.sync import (
    archive,
    catch_up,
    fact_pages,
    post_commit,
    reading,
    reconcile,
    restoring,
    scrub,
    taking_in,
)
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import MONOLITH, FileScan
from threadgraph.storage.sync.reconcile import Outcome
from threadgraph.storage.sync.store import Store
from threadgraph.values import topics

_ORPHANED = (
    "no file or commit holds {} of its records, as their branch, stash or commit is gone. "
    "They count for nothing here. `threadgraph project{}` brings them into this checkout"
)
_UNTRACKED = "Git tracked {} files of format 1 again. Their move to log/ is staged: commit it."


def synchronise(store: Store, *, dry_run: bool = False, everything: bool = False) -> SyncReport:
    """`everything` also writes the records of other branches and checkouts."""
    return _Run(store, dry_run=dry_run, everything=everything).whole()


def project_thread(store: Store, topic: str) -> SyncReport:
    run = _Run(store, dry_run=False, everything=True)
    run.add(reconcile.reconcile(store, topic, run.scope))
    taking_in.reroute(store)
    return run.finished()


def combined(first: SyncReport, second: SyncReport) -> SyncReport:
    def both(one: Flow, other: Flow) -> Flow:
        return Flow(**{name: count + getattr(other, name) for name, count in one})

    return SyncReport(
        came_in=both(first.came_in, second.came_in),
        went_out=both(first.went_out, second.went_out),
        held_back=second.held_back,
        files=sorted({*first.files, *second.files}),
        set_aside=first.set_aside + [a for a in second.set_aside if a not in first.set_aside],
    )


class _Run:
    def __init__(self, store: Store, *, dry_run: bool, everything: bool) -> None:
        self._store, self._dry_run, self._everything = store, dry_run, everything
        self.scope = BranchScope(store, everything=everything)
        self._report = SyncReport(dry_run=dry_run, came_in=Flow(), went_out=Flow())
        self._held_back: dict[str, int] = {}

    def whole(self) -> SyncReport:
        store = self._store
        head = store.prepare()
        idle = store.idle_sync
        scan = None if self._dry_run or self._everything else idle.scan_if_unchanged(head)
        if scan is None or self._edited_in_place(scan):
            self._untrack_projections()
            self._bring_into_step(head, scan := FileScan(store.layout))
            if self.finished() == SyncReport():
                idle.remember(head, scan)
        if not self._dry_run:
            restoring.restore_edits(store)
        # Removing another branch's projections is no reason to start a store on this one.
        files_left = (store.layout.root / path for path in self._report.files)
        has_files = any(self._dry_run or path.exists() for path in files_left)
        if has_files or (head.revision and self._has_threads(scan)):
            if self._dry_run:
                self._note_files(formats.missing_files(store.layout))
            else:
                self._note_files(store.complete_scaffold())
        return self.finished()

    def _bring_into_step(self, head: Head, scan: FileScan) -> None:
        store = self._store
        seen = checkpoints.load_all(store.graph)
        changed = scan.changed(seen) | self._edited_in_place(scan)
        todo = self._out_of_step(scan, seen, changed)
        self._logs(scan, todo)
        if not self._dry_run and (todo or head.tasks or head.reroute_at):
            while store.graph.head().reroute_at:
                taking_in.reroute(store)
                # A tombstone may have come with it, which a segment must follow.
                known = logs.revisions(store.graph)
                routed = {key: known[key].topic for key in store.graph.routes.names if key in known}
                self._logs(FileScan(store.layout), routed)
            post_commit.run(store)
            # An arrival gives other threads new edges, and a forgetting takes some away.
            self._logs(scan, self._revised(todo), note="Updating edges")
            head = store.graph.head()
        if not self._dry_run and head.revision:
            # On a shared server, it may be another checkout that did the forgetting.
            scrub.scrub_checkout(store.layout, store.graph, head.epoch)
        self._monolith(scan, has_changed=MONOLITH in changed)
        journal = store.layout.journal_files()
        if self._is_due(journal, changed) or not reading.is_journal_in_step(store):
            self._logs(scan, {JOURNAL: JOURNAL})
        if not self._dry_run:
            post_commit.run(store)
        held_back = any(self._held_back.values())
        pages = fact_pages.synchronise(store, held_back=held_back, dry_run=self._dry_run)
        self._tally([], [], pages.paths, pages.set_aside)

    def add(self, outcome: Outcome) -> None:
        plan = outcome.plan
        self._held_back[plan.key] = plan.held_back
        self._set_aside(plan.orphans(), None if plan.key == JOURNAL else plan.ingest.state.topic)
        self._tally(plan.came_in, plan.went_out, outcome.written, outcome.set_aside)

    def finished(self) -> SyncReport:
        self._report.held_back = sum(self._held_back.values())
        self._report.files = sorted(set(self._report.files))
        return self._report

    def _out_of_step(
        self, scan: FileScan, seen: dict[str, Checkpoint], changed: set[str]
    ) -> dict[str, str]:
        """The threads' topics, by key."""
        revisions = logs.revisions(self._store.graph)
        known = {key: found.topic for key, found in scan.listing.threads.items()}
        known |= {key: topic for key, (topic, _) in revisions.items()}
        monolith = {}
        if MONOLITH in changed or self._dry_run:
            monolith = self._store.monolith.current().topics
        return monolith | {
            key: topic
            for key, topic in known.items()
            if self._is_due(scan.listing.threads.get(key) or LogFiles(topic), changed)
            or key not in seen
            or seen[key].in_step_at != revisions.get(key, ("", 0))[1]
        }

    def _is_due(self, found: LogFiles, changed: set[str]) -> bool:
        """A dry run trusts nothing that was noted, so it serves as a check."""
        is_unlogged = self._store.layout.has_log and (found.data or found.events) and not found.log
        return self._dry_run or self._everything or found.key in changed or bool(is_unlogged)

    def _revised(self, done: dict[str, str]) -> dict[str, str]:
        seen, revised = checkpoints.load_all(self._store.graph), {}
        for key, (topic, revision) in logs.revisions(self._store.graph).items():
            in_step_at = seen[key].in_step_at if key in seen else None
            # One that is still out of step after its turn has records that are held back.
            is_held_back = key in done and in_step_at == checkpoints.OUT_OF_STEP
            if in_step_at != revision and not is_held_back:
                revised[key] = topic
        return revised

    def _logs(self, scan: FileScan, todo: dict[str, str], note: str = "Syncing threads") -> None:
        store = self._store
        step = reconcile.preview if self._dry_run else reconcile.reconcile
        for done, (key, topic) in enumerate(sorted(todo.items())):
            store.progress(note, done, len(todo))
            try:
                topic = topic if key == JOURNAL else topics.slug(topic)
                self.add(step(store, topic, self.scope, found=scan.listing.threads.get(key)))
            except MirrorError as error:
                # One folder that cannot be written must not hold up the others.
                problem = SetAside(
                    file=topic, line=1, reason=str(error), kept_in=None, is_damage=True
                )
                self._report.set_aside.append(problem)
        store.progress(note, len(todo), len(todo))

    def _monolith(self, scan: FileScan, *, has_changed: bool) -> None:
        store = self._store
        if not any(scan.stats[MONOLITH].values()):
            return
        for item in store.monolith.current().quarantined:
            self._keep(item)
        scrubbed = scrub.scrubbed_monolith(store.layout, logs.tombstones(store.graph))
        self._note_files(scrubbed)
        if not self._dry_run and (has_changed or scrubbed):
            for path, data in scrubbed.items():
                files.write(path, data, durable=True)
            catch_up.catch_up(store)

    def _has_threads(self, scan: FileScan) -> bool:
        return any(
            os.path.exists(path) for found in scan.listing.threads.values() for path in found.paths
        )

    def _edited_in_place(self, scan: FileScan) -> set[str]:
        """A read looks only at each folder of segments. A sync looks at each segment too."""
        layout = self._store.layout
        logged = [
            each for each in (*scan.listing.threads.values(), layout.journal_files()) if each.log
        ]
        return {each.key for each in logged if SegmentWriter(layout, each.key).has_edited_segment()}

    def _untrack_projections(self) -> None:
        """A branch from before the upgrade brings files of format 1 back into git."""
        if self._store.layout.has_log and (moves := archive.plan(self._store.layout, self.scope)):
            if not self._dry_run:
                archive.apply(self._store, moves)
                self.scope = BranchScope(self._store, everything=self._everything)
                self._store.notify(_UNTRACKED.format(len(moves)))
            self._note_files(moves.values())

    def _set_aside(self, orphans: list[Record], topic: str | None) -> None:
        """They count for nothing here, but the graph must not be the only one to have them."""
        layout = self._store.layout
        path = layout.events_file(topic) if topic else str(layout.records)
        reason = _ORPHANED.format(len(orphans), f" {topic}" if topic else "")
        item = Quarantined(path, 1, reason, jsonl.render(record.line for record in orphans))
        if orphans and not quarantine.place_for(layout, item).exists():
            self._keep(item)

    def _keep(self, item: Quarantined) -> None:
        kept = quarantine.set_aside(self._store.layout, item, dry_run=self._dry_run)
        self._report.set_aside.append(kept)

    def _tally(
        self,
        came_in: list[Record],
        went_out: list[Record],
        written: list[str],
        set_aside: list[SetAside],
    ) -> None:
        for flow, moved in ((self._report.came_in, came_in), (self._report.went_out, went_out)):
            entries = sum(record.kind in (records.ENTRY, records.EPISODE) for record in moved)
            flow.entries += entries
            summaries = sum(record.kind == records.SUMMARY for record in moved)
            flow.summaries += summaries
            flow.events += len(moved) - entries - summaries
        self._note_files(written)
        self._report.set_aside += [a for a in set_aside if a not in self._report.set_aside]

    def _note_files(self, paths: Iterable[str]) -> None:
        self._report.files += map(self._store.layout.relative, paths)
