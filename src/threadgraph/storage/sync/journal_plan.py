"""The union of the journal in the graph and on disk, and which of it counts here."""

from pathlib import Path

from threadgraph.domain import journal, records, union
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.domain.union import Log
from threadgraph.storage.falkordb import journal_queries, logs
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import journal_files, jsonl
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.sync import scrub
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.ingestion import describe_displaced


class JournalPlan:
    def __init__(
        self,
        graph: Graph,
        layout: Layout,
        scope: BranchScope,
        written: frozenset[str] = frozenset(),
    ) -> None:
        """`written` has the ids that a caller just added. They belong here, whoever has them."""
        self._layout, self._scope = layout, scope
        self.read = read = journal_files.read(layout)
        self.stored = stored = journal_queries.load(graph)
        log: Log = dict(stored.log)
        displaced = union.unite(log, read.all_records)
        tombstones = [r for r in log.values() if r.kind == records.FORGET]
        tombstones += logs.tombstones(graph) if log else []
        self.forgotten = Forgotten(tombstones)
        self.log = journal.without_sources(log, journal.forgotten_sources(tombstones))
        # Evidence that was being extracted while its source was forgotten.
        gone = stored.log.keys() - self.log.keys()
        self.lingering = {journal.source_of(stored.log[key]) for key in gone} - {journal.OVERRIDES}
        self.came_in = [r for key, r in self.log.items() if stored.log.get(key) != r]
        self._here = self._held_here()
        missing = [r for key, r in self.log.items() if key not in self._here and key not in written]
        self.away = scope.away(missing, stored.origins, has_files=bool(self._here))
        self.local = [record for key, record in self.log.items() if key not in self.away]
        self.displaced = [
            describe_displaced(str(journal_files.file_of(layout, lost.record)), lost)
            for lost in displaced
            if lost.record.id in self.log
            and (layout.format == 1 or self.log[lost.record.id] != stored.log.get(lost.record.id))
        ]
        self.quarantined = [item for item in read.quarantined if not self._is_our_torn_line(item)]

    @property
    def is_readable(self) -> bool:
        return len(self.read.projected) == 2

    def went_out(self) -> list[Record]:
        """What the files that git tracks are still to get."""
        if self._layout.format == 1:
            return [record for record in self.local if record.id not in self._here]
        logged = self.read.segments.united()
        return records.in_order(r for r in self.local if logged.get(r.id) != r)

    def projections(self) -> dict[Path, bytes]:
        return {
            path: jsonl.render(record.line for record in lines)
            for path, lines in journal_files.by_file(self._layout, self.local).items()
            if path in self.read.projected
        }

    def log_repairs(self) -> dict[str, bytes | None]:
        return scrub.log_repairs(
            self.read.segments,
            self.forgotten,
            lambda r: r.id not in self.log,
            self.read.quarantined,
        )

    def orphans(self) -> list[Record]:
        """What someone wrote that only the graph still has. Evidence can be extracted again."""
        away = records.in_order(self.log[key] for key in self.away)
        written = [r for r in away if r.kind not in (journal.EVIDENCE, records.FORGET)]
        return self._scope.orphans(written, self.stored.origins, self._layout.journal)

    def _held_here(self) -> set[str]:
        departed = self.read.departed if self.read.logged and self._scope.may_hold_back else set()
        held = self.read.segments.ids()
        for path, lines in self.read.projected.items():
            ids = {record.id for record in lines}
            is_stale = not ids.isdisjoint(departed) and str(path) not in self._scope.tracked
            held |= ids - departed if is_stale else ids
        return held

    def _is_our_torn_line(self, item: Quarantined) -> bool:
        """An append that a crash cut short, of a line that the graph has whole."""
        torn = item.data
        if not torn or torn.endswith(b"\n"):
            return False
        known = (record for record in self.log.values() if self._may_be_torn(record))
        return any(records.encode(record.line).encode().startswith(torn) for record in known)

    def _may_be_torn(self, record: Record) -> bool:
        return self._layout.format > 1 or record.id not in self._here
