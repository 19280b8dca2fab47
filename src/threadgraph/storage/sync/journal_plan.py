"""The journal's plans: one made from all its records, and one that only appends."""

from collections.abc import Sequence
from dataclasses import dataclass

from threadgraph.domain import journal, records
from threadgraph.domain.journal import JOURNAL
from threadgraph.domain.records import Record
from threadgraph.storage.falkordb import checkpoints, journal_queries
from threadgraph.storage.falkordb.changes import WriteContext
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import jsonl
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.file_scan import signature
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.plan import Addition, Committed, Pages, Plan
from threadgraph.storage.sync.projection import Contents
from threadgraph.storage.sync.store import Store
from threadgraph.values import times


class JournalPlan(Plan):
    def commit(self, context: WriteContext) -> Committed:
        """The journal is a set, so no other writer can come first."""
        graph, stored = self.store.graph, self.stored
        log = self.ingest.elsewhere | self.ingest.log
        new = {key: record for key, record in log.items() if stored.log.get(key) != record}
        writes = journal_queries.commit(graph, [*new.values()], context)
        wanted = self.ingest.elsewhere.keys() if self.store.has_own_graph else set[str]()
        marked = (stored.unmerged & log.keys()) - new.keys()
        for moved, unmerged in (({*wanted} - marked, True), (marked - wanted, False)):
            writes += journal_queries.mark_unmerged(
                graph, [log[k] for k in moved], unmerged=unmerged
            )
        # This is evidence that was being extracted while its source was forgotten.
        lingering = {journal.source_of(r) for key, r in stored.log.items() if key not in log}
        if lingering := lingering - {journal.OVERRIDES}:
            journal_queries.forget_again(graph, sorted(lingering))
        return Committed(stored.revision + writes, bool(writes or lingering))

    def pages(self) -> Pages:
        layout, read = self.store.layout, self.snapshot
        # Git cannot merge a deletion with new lines, so a tracked file stays when it is emptied.
        tracked = () if layout.has_log or read.logged else read.files.events
        wanted: Contents = {
            path: jsonl.render(each.line for each in held) or (b"" if path in tracked else None)
            for path, held in _by_file(layout, self.local).items()
        }
        return self._compared(wanted, is_whole=not self.held_back, is_empty=False)

    def orphans(self) -> list[Record]:
        """The episodes and events that only the graph has. Evidence can be extracted again."""
        away = records.in_order(self.ingest.elsewhere.values())
        written = [r for r in away if r.kind not in (journal.EVIDENCE, records.FORGET)]
        return self.scope.orphans(written, self.stored.origins, self.store.layout.journal)

    def quarantined(self, rewritten: set[str]) -> list[Quarantined]:
        return [item for item in super().quarantined(rewritten) if not self._is_our_torn_line(item)]

    def _is_our_torn_line(self, item: Quarantined) -> bool:
        """Whether a crash cut short the append of a line that the graph has whole."""
        if not (torn := item.data) or torn.endswith(b"\n"):
            return False
        known = self.local if self.store.layout.has_log else self.went_out
        return any(records.encode(record.line).encode().startswith(torn) for record in known)


@dataclass
class _JournalAppendPlan(JournalPlan):
    stays_whole: bool

    def pages(self) -> Pages:
        grouped = _by_file(self.store.layout, self.local).items()
        added = {path: jsonl.render(each.line for each in held) for path, held in grouped if held}
        return Pages({path: Addition(data) for path, data in added.items()}, self.stays_whole)


def appending(
    store: Store, scope: BranchScope, new: Sequence[Record], epoch: str, *, in_any_order: bool
) -> Plan | None:
    """The plan that appends these records, or None if the whole journal must be read.

    After a `forget`, which starts another `epoch`, they may be evidence of what it removed.
    """
    graph, head = store.graph, store.graph.head()
    read, seen = (
        Snapshot.before_reading(store.layout.journal_files()),
        checkpoints.load(graph, JOURNAL),
    )
    is_as_seen = signature(read.stats) == (seen.signature if seen else signature({}))
    firsts = {path: held[0] for path, held in _by_file(store.layout, new).items() if held}
    is_in_order = all(jsonl.would_come_last(first, path) for path, first in firsts.items())
    if not (
        is_as_seen
        and head.epoch == epoch
        and JOURNAL not in head.unmirrored
        and all(record.kind != records.FORGET for record in new)
        and all(map(jsonl.ends_a_line, firsts))
        and (is_in_order or in_any_order)
    ):
        return None
    stored = StoredLog(JOURNAL, journal_queries.versions(graph).journal)
    stays_whole = is_in_order and seen is not None and seen.in_step_at == stored.revision
    return _JournalAppendPlan(
        store, scope, stored, read, Ingest(JOURNAL, {}, times.now()), stays_whole
    )


def _by_file(layout: Layout, found: Sequence[Record]) -> dict[str, list[Record]]:
    ordered = records.in_order(found)
    return {
        str(layout.records): [each for each in ordered if each.kind == records.EPISODE],
        str(layout.evidence): [each for each in ordered if each.kind != records.EPISODE],
    }
