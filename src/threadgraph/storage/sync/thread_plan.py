"""A thread's plan, made from all its records and files."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from threadgraph.decision_rules import mentions
from threadgraph.domain import fold, records, routes
from threadgraph.domain.fold import ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb import changes, logs
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import Checkpoint
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import edit_backup, ingestion, late_links, projection, tails
from threadgraph.storage.sync.hand_edits import set_aside_unknown_text, take_markdown
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.masking import Guard
from threadgraph.storage.sync.plan import Committed, Imported, Pages, Plan
from threadgraph.text import secrets, stamps

_FROM_PROJECTIONS = (ingestion.FROM_META, ingestion.FROM_MARKDOWN, ingestion.FROM_EDGES)


def plan_ingest(
    stored: StoredLog,
    snapshot: Snapshot,
    now: int,
    *,
    thorough: bool,
    away: Set[str] = frozenset(),
) -> Ingest:
    """`away` has the ids of the stored records that do not belong in this checkout."""
    ingest = ingestion.take_records(stored, snapshot, now, away)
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
    """The fold of the records that count."""
    local_state: ThreadState
    """The fold of this checkout's records alone. It differs only in a shared graph."""
    whole_state: ThreadState
    """The fold of the records of every branch."""
    forgotten: Forgotten
    instant: int
    """The earliest that a new record may have."""


class Change(Protocol):
    """What a caller wants done to one thread."""

    def records(self, thread: ThreadView) -> Sequence[Record]:
        """The records to add. It is asked again if another writer commits first."""


@dataclass
class ThreadPlan(Plan):
    typed_on: str | None = None
    """The branch on which its page was edited, if it was."""

    def apply(self, change: Change | Snapshot | list[Record]) -> Sequence[Record]:
        if isinstance(change, Snapshot):
            self.imported = self._take_import(change)
            return self.imported.new
        new = change if isinstance(change, list) else change.records(self._view())
        known = self.ingest.elsewhere
        dated = [known.get(record.id) or record.written_at(self.ingest.now) for record in new]
        is_forgetting = any(record.kind == records.FORGET for record in new)
        (self.ingest.add_tombstones if is_forgetting else self.ingest.add)(dated)
        return new

    def commit(self, context: WriteContext) -> Committed | None:
        ingest, stored = self.ingest, self.stored
        if self.typed_on is not None:
            edit_backup.keep(self.store, self.typed_on, ingest.topic, ingest.typed)
        log = ingest.elsewhere | ingest.log
        for record in ingest.parked.values():
            origin = stored.origins.get(record.id, context.origin)
            event = routes.parked(record, context.routes.home(self.key, record), origin)
            log[event.id] = event
        unmerged = frozenset(ingest.elsewhere if self.store.has_own_graph else ())
        if log == stored.log and unmerged == stored.unmerged:
            return Committed(stored.revision)
        change = changes.plan_change(stored, log, self._view().state, context, unmerged)
        revision = logs.commit(self.store.graph, change)
        return None if revision is None else Committed(revision, change.leaves_tasks)

    def pages(self) -> Pages:
        state, store = self.ingest.state, self.store
        target_topics = logs.links(store.graph, self.key)
        # Only a shared graph has edges to and from records that this checkout lacks.
        waiting = set() if store.has_own_graph else late_links.waiting(self, target_topics)
        links = [edge for edge in target_topics if edge not in waiting]
        if self.held_back:
            meant = {
                (entry.record.id, *reference[:2])
                for entry in state.entries
                for reference in mentions.references_of(entry, self.key)
            }
            links = [
                e for e in links if (e.source, e.type, mentions.node_target(e.target)) in meant
            ]
        made = projection.contents(
            store.layout, self.snapshot, self.local, state, links, self._page
        )
        return self._compared(
            made, is_whole=not (self.held_back or waiting), is_empty=not state.exists
        )

    def orphans(self) -> list[Record]:
        written = [
            record
            for record in records.in_order(self.ingest.elsewhere.values())
            if record.kind not in (records.SUMMARY, records.FORGET)
            and record.line.get("source") not in _FROM_PROJECTIONS
        ]
        layout = self.store.layout
        paths = [*projection.record_paths(layout, self.ingest.state.topic), self.writer.folder]
        return self.scope.orphans(written, self.stored.origins, paths)

    def page_path(self) -> str | None:
        return self._page if self.ingest.state.exists else None

    def remember(self, seen: Checkpoint, revision: int) -> None:
        ingest = self.ingest
        if ingest.state.entries and (self.store.has_own_graph or not self.held_back):
            others = [*ingest.elsewhere, *(f"entry:{e}" for e in ingest.forgotten.entry_ids)]
            tails.save(self.store, ingest.state, seen, revision, ingest.last_instant, others)

    @cached_property
    def _page(self) -> str:
        layout, topic = self.store.layout, self.ingest.state.topic
        return projection.markdown_path(layout, self.snapshot, topic, self.stored.markdown)

    def _view(self) -> ThreadView:
        ingest, whole = self.ingest, self.ingest.state
        if ingest.elsewhere:
            whole = fold.fold(ingest.topic, (ingest.elsewhere | ingest.log).values())
        state = ingest.state if self.store.has_own_graph else whole
        return ThreadView(state, ingest.state, whole, ingest.forgotten, ingest.next_instant)

    def _take_import(self, source: Snapshot) -> Imported:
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
        stored = StoredLog(self.ingest.topic, log=known)
        united = plan_ingest(stored, guard.snapshot(source), self.ingest.now, thorough=True)
        self.ingest.adopt(united)
        new = [record for key, record in self.ingest.log.items() if key not in known]
        masked = sum(secrets.MASK in records.encode(record.line) for record in new)
        return Imported(new, united.quarantined, masked if guard.originals else 0)
