"""The plan for bringing one thread's graph and files into step. Pure."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from threadgraph.mirror.asides import Aside
from threadgraph.mirror.layout import Layout
from threadgraph.mirror.snapshot import Snapshot
from threadgraph.model import fold, records
from threadgraph.model.fold import ThreadState
from threadgraph.model.records import Record
from threadgraph.store.ledger import StoredThread
from threadgraph.sync import intake as taking
from threadgraph.sync import projection
from threadgraph.sync.intake import Intake
from threadgraph.sync.intake_markdown import set_aside_unknown_text, take_markdown
from threadgraph.sync.reach import Reach

_FROM_PROJECTIONS = (taking.FROM_META, taking.FROM_MARKDOWN, taking.FROM_EDGES)


def plan_intake(stored: StoredThread, snapshot: Snapshot, now: int, *, thorough: bool) -> Intake:
    intake = taking.take_records(stored.log, snapshot, stored.topic, now)
    metas = snapshot.metas or snapshot.leftovers.metas
    for file in snapshot.markdown:
        take_markdown(intake, file, has_meta=bool(metas), thorough=thorough)
    for meta in sorted(metas, key=lambda meta: str(meta.values.get("last_updated"))):
        taking.take_meta(intake, meta)
    taking.take_edges(intake, snapshot.edges + snapshot.leftovers.edges)
    set_aside_unknown_text(intake)
    taking.note_clashes(intake, stored.log, next(iter(snapshot.files.paths), stored.topic))
    return intake


@dataclass
class ThreadPlan:
    stored: StoredThread
    snapshot: Snapshot
    intake: Intake
    places: Layout
    reach: Reach
    fresh_ids: set[str] = field(default_factory=set)
    """Entries whose ids were made this instant, so that nothing can be waiting for them."""

    @property
    def changes_graph(self) -> bool:
        return self.intake.log != self.stored.log

    @property
    def came_in(self) -> list[Record]:
        return [r for key, r in self.intake.log.items() if self.stored.log.get(key) != r]

    @property
    def went_out(self) -> list[Record]:
        on_disk = {record.id for _, record in self.snapshot.records}
        return [record for record in self.local if record.id not in on_disk]

    @property
    def held_back(self) -> int:
        return len(self.intake.log) - len(self.local)

    @property
    def local(self) -> list[Record]:
        """The records for this checkout's files, in order."""
        wanted = self.intake.here | self._restored
        local = [record for key, record in self.intake.log.items() if key in wanted]
        if len(local) < len(self.intake.log):
            # A summary quotes entries, so it waits for them.
            waiting = {r.entry_id for r in self.intake.state.shown if r.id not in wanted}
            local = [
                record
                for record in local
                if record.kind != records.SUMMARY
                or record.id in self.intake.here
                or (record.entry_id is not None and record.entry_id not in waiting)
            ]
        return records.in_order(local)

    @property
    def local_state(self) -> ThreadState:
        return fold.fold(self.intake.topic, self.local) if self.held_back else self.intake.state

    @property
    def markdown(self) -> str:
        topic = self.intake.state.topic
        return projection.markdown_path(self.places, self.snapshot, topic, self.stored.markdown)

    def asides(self, rewritten: set[str]) -> list[Aside]:
        at_risk = [a for a in self.intake.asides if a.is_damage or a.path in rewritten]
        return list(dict.fromkeys(at_risk + self.intake.displaced))

    @cached_property
    def _restored(self) -> set[str]:
        missing = [r for key, r in self.intake.log.items() if key not in self.intake.here]
        has_files = bool(self.intake.here or self.snapshot.metas)
        # A tombstone goes wherever its thread is. So does what was read from another tool's file.
        everywhere = {
            record.id
            for record in missing
            if has_files
            and (record.kind == records.FORGET or record.line.get("source") in _FROM_PROJECTIONS)
        }
        doubtful = [record for record in missing if record.id not in everywhere]
        paths = projection.record_paths(self.places, self.intake.state.topic)
        return everywhere | self.reach.belonging_here(doubtful, self.stored.homes, paths)


Compose = Callable[[ThreadPlan], None]
"""Adds a caller's records to the plan's intake. It runs again if someone else writes first."""
