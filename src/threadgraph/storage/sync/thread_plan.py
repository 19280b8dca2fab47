"""The plan for bringing one thread's graph and files into step. It writes nothing."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple, Protocol

from threadgraph.domain import fold, records, routes, secrets
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.text import stamps
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb import changes
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.logs import Commit, StoredThread
from threadgraph.storage.mirror import markdown_render
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import ingestion, projection, rerouting
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.hand_edits import set_aside_unknown_text, take_markdown
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.masking import Guard

_FROM_PROJECTIONS = (ingestion.FROM_META, ingestion.FROM_MARKDOWN, ingestion.FROM_EDGES)


def plan_ingest(
    stored: StoredThread,
    snapshot: Snapshot,
    now: int,
    *,
    thorough: bool,
    away: Set[str] = frozenset(),
) -> Ingest:
    """`away` has the ids of the stored records that do not belong in this checkout."""
    ingest = ingestion.take_records(stored.log, snapshot, stored.topic, now, away)
    metas = snapshot.metas or snapshot.leftovers.metas
    for file in snapshot.archived_markdown:
        is_edited = thorough and stamps.was_edited(file.data)
        take_markdown(ingest, file, has_meta=True, thorough=is_edited)
    before = set(ingest.log)
    for file in snapshot.markdown:
        take_markdown(ingest, file, has_meta=bool(metas), thorough=thorough)
    ingest.typed = [record for key, record in ingest.log.items() if key not in before]
    for meta in sorted(metas, key=lambda meta: str(meta.values.get("last_updated"))):
        ingestion.take_meta(ingest, meta)
    ingestion.take_edges(ingest, snapshot.edges + snapshot.leftovers.edges)
    set_aside_unknown_text(ingest)
    ingest.move_away(snapshot.departed)
    known = {key: record for key, record in stored.log.items() if key not in stored.unmerged}
    ingestion.note_clashes(ingest, known, next(iter(snapshot.files.paths), stored.topic))
    return ingest


class ThreadView(NamedTuple):
    """A thread just before a write."""

    state: ThreadState
    """By the records that count."""
    local_state: ThreadState
    """By this checkout's records alone. It differs only in a shared graph."""
    whole_state: ThreadState
    """By the records of every branch."""
    forgotten: Forgotten
    instant: int
    """The earliest that a new record may have."""


class Imported(NamedTuple):
    new: Sequence[Record] = ()
    problems: Sequence[Quarantined] = ()
    """What the other store's files hold that could not be taken."""
    masked: int = 0
    """How many of the new records held a credential."""


class Change(Protocol):
    """What a caller wants done to one thread."""

    def records(self, thread: ThreadView) -> Sequence[Record]:
        """The records to add. It is asked again if another writer commits first."""


@dataclass
class ThreadPlan:
    stored: StoredThread
    snapshot: Snapshot
    ingest: Ingest
    places: Layout
    scope: BranchScope
    decides: bool
    typed_on: str | None = None
    """The branch on which its page was edited, if it was."""

    @property
    def came_in(self) -> list[Record]:
        known = rerouting.unparked(self.stored).log
        return [record for record in self.own if known.get(record.id) != record]

    @property
    def went_out(self) -> list[Record]:
        """What the files that git tracks are still to get."""
        if self.places.format == 1:
            return [record for record in self.local if record.id not in self.ingest.projected]
        logged = self.snapshot.segments.united()
        return [record for record in self.own if logged.get(record.id) != record]

    @property
    def has_unsaved_text(self) -> bool:
        """Whether a person or another tool wrote something that only ignored files hold."""
        read = self.snapshot
        if self.places.format == 1:
            return False
        logged = read.logged | read.segments.ids()
        added = [p for p, r in read.records if r.id not in logged and not routes.is_borrowed(r)]
        edited = [f.path for f in read.markdown if not stamps.is_untouched(f.data) and f.is_thread]
        return any(path not in self.scope.tracked for path in (*added, *edited))

    @property
    def held_back(self) -> int:
        return len(self.ingest.elsewhere)

    @property
    def local(self) -> list[Record]:
        """The records for this checkout's files, in order."""
        return records.in_order(self.ingest.log.values())

    @property
    def own(self) -> list[Record]:
        """Those for this thread's log: with what it has parked, and without what it borrows."""
        ingest = self.ingest
        parked = [r for key, r in ingest.parked.items() if key not in ingest.parked_elsewhere]
        return records.in_order([*filterfalse(routes.is_borrowed, ingest.log.values()), *parked])

    @cached_property
    def markdown(self) -> str:
        topic = self.ingest.state.topic
        return projection.markdown_path(self.places, self.snapshot, topic, self.stored.markdown)

    @cached_property
    def has_old_markdown(self) -> bool:
        """Whether a tracked file is current but for the form of its times, and so is left alone."""
        pages = (file.data for file in self.snapshot.markdown if file.path == self.markdown)
        page, state = next(pages, b""), self.ingest.state
        return self.places.format == 1 and state.exists and markdown_render.is_old(page, state)

    @property
    def counted_state(self) -> ThreadState:
        return self.ingest.state if self.decides else self._whole_state()

    def view(self) -> ThreadView:
        ingest, whole = self.ingest, self._whole_state()
        state = ingest.state if self.decides else whole
        return ThreadView(state, ingest.state, whole, ingest.forgotten, ingest.next_instant)

    def add(self, new: Sequence[Record]) -> None:
        known = self.ingest.elsewhere
        dated = [known.get(record.id) or record.written_at(self.ingest.now) for record in new]
        is_forgetting = any(record.kind == records.FORGET for record in new)
        (self.ingest.add_tombstones if is_forgetting else self.ingest.add)(dated)

    def take_import(self, source: Snapshot) -> Imported:
        """Add another store's files of this thread."""
        known = self.ingest.log
        guard = Guard([*known.values()])
        # What that store's thread only borrows may come without its lender.
        held = [(path, routes.as_own(record)) for path, record in source.records]
        source = replace(source, records=held, departed=source.departed - known.keys())
        forgotten = Forgotten(record for _, record in source.all_records)
        known_ids = (record.entry_id for record in known.values())
        if self.ingest.state.exists and forgotten.entry_ids.isdisjoint(known_ids):
            # That store forgot a thread of its own, which only shares this one's name.
            source = source.without(lambda r: r.kind == records.FORGET and not r.entry_id)
        stored = StoredThread(self.ingest.topic, log=known)
        united = plan_ingest(stored, guard.snapshot(source), self.ingest.now, thorough=True)
        self.ingest.adopt(united)
        new = [record for key, record in self.ingest.log.items() if key not in known]
        masked = sum(secrets.MASK in records.encode(record.line) for record in new)
        return Imported(new, united.quarantined, masked if guard.originals else 0)

    def commit(self, context: WriteContext) -> Commit | None:
        """None if the graph is as it should be."""
        log, key = self.ingest.elsewhere | self.ingest.log, self.snapshot.files.key
        for record in self.ingest.parked.values():
            origin = self.stored.origins.get(record.id, context.origin)
            event = routes.parked(record, context.routes.home(key, record), origin)
            log[event.id] = event
        unmerged = frozenset(self.ingest.elsewhere if self.decides else ())
        if log == self.stored.log and unmerged == self.stored.unmerged:
            return None
        return changes.plan_change(self.stored, log, self.counted_state, context, unmerged)

    def quarantined(self, rewritten: set[str]) -> list[Quarantined]:
        at_risk = [a for a in self.ingest.quarantined if a.is_damage or a.path in rewritten]
        return list(dict.fromkeys(at_risk + self.ingest.displaced))

    def orphans(self) -> list[Record]:
        """What someone wrote that only the graph still has."""
        written = [
            record
            for record in records.in_order(self.ingest.elsewhere.values())
            if record.kind not in (records.SUMMARY, records.FORGET)
            and record.line.get("source") not in _FROM_PROJECTIONS
        ]
        topic, key = self.ingest.state.topic, self.snapshot.files.key
        paths = [*projection.record_paths(self.places, topic), self.places.log_folder(key)]
        return self.scope.orphans(written, self.stored.origins, paths)

    def _whole_state(self) -> ThreadState:
        if not self.ingest.elsewhere:
            return self.ingest.state
        return fold.fold(self.ingest.topic, (self.ingest.elsewhere | self.ingest.log).values())
