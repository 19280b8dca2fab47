"""The plan for bringing one thread's graph and files into step. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from threadgraph.domain import fold, records
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb.logs import StoredThread
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import ingestion, projection
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.hand_edits import set_aside_unknown_text, take_markdown
from threadgraph.storage.sync.ingestion import Ingest

_FROM_PROJECTIONS = (ingestion.FROM_META, ingestion.FROM_MARKDOWN, ingestion.FROM_EDGES)


def plan_ingest(stored: StoredThread, snapshot: Snapshot, now: int, *, thorough: bool) -> Ingest:
    ingest = ingestion.take_records(stored.log, snapshot, stored.topic, now)
    metas = snapshot.metas or snapshot.leftovers.metas
    for file in snapshot.markdown:
        take_markdown(ingest, file, has_meta=bool(metas), thorough=thorough)
    for meta in sorted(metas, key=lambda meta: str(meta.values.get("last_updated"))):
        ingestion.take_meta(ingest, meta)
    ingestion.take_edges(ingest, snapshot.edges + snapshot.leftovers.edges)
    set_aside_unknown_text(ingest)
    ingestion.note_clashes(ingest, stored.log, next(iter(snapshot.files.paths), stored.topic))
    return ingest


class ThreadView(NamedTuple):
    """A thread just before a write."""

    state: ThreadState
    local_state: ThreadState
    """By this checkout's records alone."""
    forgotten: Forgotten
    instant: int
    """The earliest that a new record may have."""


class Change(Protocol):
    """What a caller wants done to one thread."""

    def records(self, thread: ThreadView) -> Sequence[Record]:
        """The records to add. Pure, as it is asked again if another writer commits first."""


@dataclass
class ThreadPlan:
    stored: StoredThread
    snapshot: Snapshot
    ingest: Ingest
    places: Layout
    scope: BranchScope

    @property
    def changes_graph(self) -> bool:
        return self.ingest.log != self.stored.log

    @property
    def came_in(self) -> list[Record]:
        return [r for key, r in self.ingest.log.items() if self.stored.log.get(key) != r]

    @property
    def went_out(self) -> list[Record]:
        on_disk = {record.id for _, record in self.snapshot.records}
        return [record for record in self.local if record.id not in on_disk]

    @property
    def held_back(self) -> int:
        return len(self.ingest.log) - len(self.local)

    @property
    def local(self) -> list[Record]:
        """The records for this checkout's files, in order."""
        wanted = self.ingest.here | self._restored
        local = [record for key, record in self.ingest.log.items() if key in wanted]
        if len(local) < len(self.ingest.log):
            # A summary quotes entries, so it waits for them.
            waiting = {r.entry_id for r in self.ingest.state.shown if r.id not in wanted}
            local = [
                record
                for record in local
                if record.kind != records.SUMMARY
                or record.id in self.ingest.here
                or (record.entry_id is not None and record.entry_id not in waiting)
            ]
        return records.in_order(local)

    @property
    def local_state(self) -> ThreadState:
        return fold.fold(self.ingest.topic, self.local) if self.held_back else self.ingest.state

    @property
    def markdown(self) -> str:
        topic = self.ingest.state.topic
        return projection.markdown_path(self.places, self.snapshot, topic, self.stored.markdown)

    def view(self) -> ThreadView:
        ingest = self.ingest
        return ThreadView(ingest.state, self.local_state, ingest.forgotten, ingest.next_instant)

    def add(self, new: Sequence[Record]) -> None:
        is_forgetting = any(record.kind == records.FORGET for record in new)
        (self.ingest.add_tombstones if is_forgetting else self.ingest.add)(new)

    def take_import(self, source: Snapshot) -> tuple[list[Record], list[Quarantined]]:
        """Add another store's files of this thread. Returns what is new, and what fits nowhere."""
        known = self.ingest.log
        forgotten = Forgotten(record for _, record in source.records)
        known_ids = (record.entry_id for record in known.values())
        if self.ingest.state.exists and forgotten.entry_ids.isdisjoint(known_ids):
            # That store forgot a thread of its own, which only shares this one's name.
            kept = [(p, r) for p, r in source.records if r.kind != records.FORGET or r.entry_id]
            source = replace(source, records=kept)
        stored = StoredThread(self.ingest.topic, log=known)
        united = plan_ingest(stored, source, self.ingest.now, thorough=True)
        self.ingest.adopt(united)
        return [r for key, r in united.log.items() if key not in known], united.quarantined

    def quarantined(self, rewritten: set[str]) -> list[Quarantined]:
        at_risk = [a for a in self.ingest.quarantined if a.is_damage or a.path in rewritten]
        return list(dict.fromkeys(at_risk + self.ingest.displaced))

    @cached_property
    def _restored(self) -> set[str]:
        missing = [r for key, r in self.ingest.log.items() if key not in self.ingest.here]
        has_files = bool(self.ingest.here or self.snapshot.metas)
        # A tombstone goes wherever its thread is. So does what was read from another tool's file.
        everywhere = {
            record.id
            for record in missing
            if has_files
            and (record.kind == records.FORGET or record.line.get("source") in _FROM_PROJECTIONS)
        }
        doubtful = [record for record in missing if record.id not in everywhere]
        paths = projection.record_paths(self.places, self.ingest.state.topic)
        return everywhere | self.scope.belonging_here(doubtful, self.stored.origins, paths)
