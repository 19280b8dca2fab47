"""`sync` and `project`: every thread and the journal, brought into step."""

from collections.abc import Iterable
from functools import partial

from threadgraph.errors import MirrorError
from threadgraph.mirror import asides, files, scaffold
from threadgraph.model import records, topics
from threadgraph.model.records import Record
from threadgraph.model.reports import Flow, SetAside, SyncReport
from threadgraph.store import ledger
from threadgraph.store.graph import Head
from threadgraph.store.knowledge import JOURNAL
from threadgraph.store.ledger import Seen
from threadgraph.sync import catch_up, chores, journal_sync, reconcile, scrub
from threadgraph.sync.reach import Reach
from threadgraph.sync.reconcile import MonolithCache, Outcome
from threadgraph.sync.survey import MONOLITH, Survey
from threadgraph.workspace import Workspace


def synchronise(
    workspace: Workspace, *, dry_run: bool = False, everything: bool = False
) -> SyncReport:
    """`everything` also writes the records of other branches and checkouts."""
    return _Run(workspace, dry_run=dry_run, everything=everything).whole()


def project_thread(workspace: Workspace, topic: str) -> SyncReport:
    run = _Run(workspace, dry_run=False, everything=True)
    run.add(reconcile.reconcile(workspace, topic, run.reach))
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


class _Idle:
    """How graph and files looked when a sync last found nothing to do."""

    def __init__(self, _: Workspace) -> None:
        self._last: tuple[Head, Survey] | None = None

    def remember(self, head: Head, survey: Survey) -> None:
        self._last = head, survey

    def survey_if_unchanged(self, head: Head) -> Survey | None:
        then, survey = self._last or (None, None)
        return survey if survey and then == head and survey.moved_since() == set() else None


class _Run:
    def __init__(self, workspace: Workspace, *, dry_run: bool, everything: bool) -> None:
        self._workspace, self._dry_run, self._everything = workspace, dry_run, everything
        self.reach = Reach(workspace, everything=everything)
        self._report = SyncReport(dry_run=dry_run, came_in=Flow(), went_out=Flow())
        self._held_back: dict[str, int] = {}

    def whole(self) -> SyncReport:
        workspace = self._workspace
        scaffold.check_format(workspace.layout)
        scaffold.check_tenant_spelling(workspace.layout)
        head = workspace.graph.head()
        idle = workspace.kept(_Idle)
        survey = None if self._dry_run or self._everything else idle.survey_if_unchanged(head)
        if survey is None:
            self._bring_into_step(head, survey := Survey(workspace))
            if self.finished() == SyncReport():
                idle.remember(head, survey)
        if self._report.files or (head.revision and survey.scan.threads):
            fixed = scaffold.missing_files if self._dry_run else scaffold.complete
            self._note_files(fixed(workspace.layout))
        return self.finished()

    def _bring_into_step(self, head: Head, survey: Survey) -> None:
        workspace = self._workspace
        seen = ledger.all_seen(workspace.graph)
        changed = survey.changed(seen)
        todo = self._out_of_step(survey, seen, changed)
        self._threads(survey, todo)
        if not self._dry_run and (todo or head.chores):
            chores.run(workspace)
            # An arrival gives other threads new edges, and a forgetting takes some away.
            self._threads(survey, self._revised(todo), note="Updating edges")
            head = workspace.graph.head()
        if not self._dry_run and head.revision:
            # On a shared server, it may be another checkout that did the forgetting.
            scrub.scrub_checkout(workspace.layout, workspace.graph, head.epoch)
        self._monolith(survey, has_changed=MONOLITH in changed)
        journal = seen.get(JOURNAL)
        is_in_step = journal is not None and journal.in_step_at == head.revision
        if self._dry_run or not is_in_step or JOURNAL in changed or head.pending:
            self._journal()

    def add(self, outcome: Outcome) -> None:
        self._held_back[outcome.plan.snapshot.files.key] = outcome.plan.held_back
        self._tally(outcome.plan.came_in, outcome.plan.went_out, outcome.written, outcome.set_aside)

    def finished(self) -> SyncReport:
        self._report.held_back = sum(self._held_back.values())
        self._report.files = sorted(set(self._report.files))
        return self._report

    def _out_of_step(
        self, survey: Survey, seen: dict[str, Seen], changed: set[str]
    ) -> dict[str, str]:
        """Topics by key. A dry run trusts nothing that was noted, so it serves as a check."""
        revisions = ledger.revisions(self._workspace.graph)
        known = {key: found.topic for key, found in survey.scan.threads.items()}
        known |= {key: topic for key, (topic, _) in revisions.items()}
        monolith = {}
        if MONOLITH in changed or self._dry_run:
            monolith = self._workspace.kept(MonolithCache).current().topics
        return monolith | {
            key: topic
            for key, topic in known.items()
            if self._dry_run
            or self._everything
            or key in changed
            or key not in seen
            or seen[key].in_step_at != revisions.get(key, ("", 0))[1]
        }

    def _revised(self, done: dict[str, str]) -> dict[str, str]:
        seen, revised = ledger.all_seen(self._workspace.graph), {}
        for key, (topic, revision) in ledger.revisions(self._workspace.graph).items():
            in_step_at = seen[key].in_step_at if key in seen else None
            # One that is still out of step after its turn has records that are held back.
            is_held_back = key in done and in_step_at == ledger.OUT_OF_STEP
            if in_step_at != revision and not is_held_back:
                revised[key] = topic
        return revised

    def _threads(self, survey: Survey, todo: dict[str, str], note: str = "Syncing threads") -> None:
        workspace = self._workspace
        step = reconcile.preview if self._dry_run else partial(reconcile.reconcile, compose=None)
        for done, (key, topic) in enumerate(sorted(todo.items())):
            workspace.progress(note, done, len(todo))
            try:
                self.add(
                    step(
                        workspace,
                        topics.slug(topic),
                        self.reach,
                        found=survey.scan.threads.get(key),
                    )
                )
            except MirrorError as error:
                # One folder that cannot be written must not hold up the others.
                problem = SetAside(
                    file=topic, line=1, reason=str(error), kept_in=None, is_damage=True
                )
                self._report.set_aside.append(problem)
        workspace.progress(note, len(todo), len(todo))

    def _monolith(self, survey: Survey, *, has_changed: bool) -> None:
        workspace = self._workspace
        if not any(survey.stamps[MONOLITH].values()):
            return
        for aside in workspace.kept(MonolithCache).current().asides:
            kept = None if self._dry_run else asides.keep(workspace.layout, aside)
            self._report.set_aside.append(reconcile.describe(workspace, aside, kept))
        scrubbed = scrub.scrubbed_monolith(workspace.layout, scrub.tombstones(workspace.graph))
        self._note_files(scrubbed)
        if not self._dry_run and (has_changed or scrubbed):
            for path, data in scrubbed.items():
                files.write(path, data, durable=True)
            catch_up.catch_up(workspace)

    def _journal(self) -> None:
        outcome = journal_sync.reconcile_journal(
            self._workspace,
            self.reach,
            dry_run=self._dry_run,
            threads_wait=any(self._held_back.values()),
        )
        self._held_back[JOURNAL] = outcome.held_back
        self._tally(outcome.came_in, outcome.went_out, outcome.written, outcome.set_aside)

    def _tally(
        self,
        came_in: list[Record],
        went_out: list[Record],
        written: list[str],
        set_aside: list[SetAside],
    ) -> None:
        for flow, moved in ((self._report.came_in, came_in), (self._report.went_out, went_out)):
            entries = sum(record.kind in (records.ENTRY, records.RECORD) for record in moved)
            flow.entries += entries
            summaries = sum(record.kind == records.SUMMARY for record in moved)
            flow.summaries += summaries
            flow.events += len(moved) - entries - summaries
        self._note_files(written)
        self._report.set_aside += [a for a in set_aside if a not in self._report.set_aside]

    def _note_files(self, paths: Iterable[str]) -> None:
        self._report.files += map(self._workspace.layout.relative, paths)
