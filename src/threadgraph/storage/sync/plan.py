"""The plan for bringing one log's graph and files into step: a thread's, or the journal's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from threadgraph.domain import records, routes
from threadgraph.domain.records import Record
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.checkpoints import Checkpoint
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import rerouting
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.projection import Contents
from threadgraph.storage.sync.store import Store
from threadgraph.text import stamps


class Addition(bytes):
    """Bytes to add at the end of a file, where others would replace it."""


class Pages(NamedTuple):
    """The projections that differ from what the records say."""

    stale: Contents
    is_whole: bool
    """Whether the files will then show all that the graph has of this log."""
    blocked: Sequence[str] = ()
    """The paths that cannot be read, and so are left as they are."""


class Committed(NamedTuple):
    revision: int
    leaves_tasks: bool = False


class Imported(NamedTuple):
    """What came of another store's files."""

    new: Sequence[Record] = ()
    problems: Sequence[Quarantined] = ()
    masked: int = 0
    """How many of the new records held a credential."""


@dataclass
class Plan(ABC):
    store: Store
    scope: BranchScope
    stored: StoredLog
    snapshot: Snapshot
    ingest: Ingest
    imported: Imported = field(default_factory=Imported, kw_only=True)

    @abstractmethod
    def commit(self, context: WriteContext) -> Committed | None:
        """Give the graph what it lacks. None if another writer changed the log first."""

    @abstractmethod
    def pages(self) -> Pages:
        """Call it after `commit`, as they show edges that the graph makes."""

    @abstractmethod
    def orphans(self) -> list[Record]:
        """What someone wrote that only the graph still has."""

    def apply(self, change: Any) -> Sequence[Record]:
        """Add a caller's records. Returns them."""
        self.ingest.add_tombstones(new := list(change))
        return new

    def page_path(self) -> str | None:
        """Where its markdown is, if it has any."""
        return None

    def remember(self, seen: Checkpoint, revision: int) -> None:  # noqa: B027
        """It is called when the files are just what the plan says, to speed up the next write."""

    @property
    def key(self) -> str:
        return self.snapshot.files.key

    @property
    def writer(self) -> SegmentWriter:
        return SegmentWriter(self.store.layout, self.key)

    @property
    def local(self) -> list[Record]:
        """The records that this checkout's projections show, in order."""
        return records.in_order(self.ingest.log.values())

    @property
    def own(self) -> list[Record]:
        """The records that belong in this log, wherever a rename or a move has them shown."""
        ingest = self.ingest
        parked = [r for key, r in ingest.parked.items() if key not in ingest.parked_elsewhere]
        shown = [record for record in ingest.log.values() if not routes.is_borrowed(record)]
        return records.in_order(shown + parked)

    @property
    def came_in(self) -> list[Record]:
        known = rerouting.unparked(self.stored).log
        return [record for record in self.own if known.get(record.id) != record]

    @property
    def went_out(self) -> list[Record]:
        """What the files that git tracks are still to get."""
        tracked = self.snapshot.tracked_records(self.store.layout)
        return [record for record in self.own if tracked.get(record.id) != record]

    @property
    def held_back(self) -> int:
        return len(self.ingest.elsewhere)

    @property
    def has_unsaved_text(self) -> bool:
        """Whether a person or another tool wrote something that only ignored files hold."""
        read = self.snapshot
        if not self.store.layout.has_log:
            return False
        logged = read.logged | read.segments.ids()
        added = [p for p, r in read.records if r.id not in logged and not routes.is_borrowed(r)]
        edited = [f.path for f in read.markdown if not stamps.is_untouched(f.data) and f.is_thread]
        return any(path not in self.scope.tracked for path in (*added, *edited))

    def quarantined(self, rewritten: set[str]) -> list[Quarantined]:
        """The damage, and what would be lost by rewriting these files."""
        at_risk = [a for a in self.ingest.quarantined if a.is_damage or a.path in rewritten]
        return list(dict.fromkeys(at_risk + self.ingest.displaced))

    def _compared(self, wanted: Contents, *, is_whole: bool, is_empty: bool) -> Pages:
        """Compare them with the disk. An empty file counts as none, unless the log is gone."""
        stale: Contents = {}
        is_gone, unreadable = self.store.layout.has_log and is_empty, self.snapshot.unreadable
        for path, data in wanted.items():
            if path not in unreadable:
                with files.translating_errors(path):
                    held = files.read_if_present(path)
                if held != data and (held or data is not None or is_gone):
                    stale[path] = data
        return Pages(stale, is_whole and not unreadable, [p for p in wanted if p in unreadable])
