"""Reading a log's files, and planning from them and from what the graph has."""

import os

from threadgraph.domain import records, routes
from threadgraph.domain.journal import JOURNAL, ForgottenSources
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb import checkpoints, journal_queries, logs, route_queries
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror import layout, snapshot
from threadgraph.storage.mirror.layout import Layout, LogFiles
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.mirror.snapshot import MonolithPart, Snapshot
from threadgraph.storage.sync import copies, edit_backup, ingestion, rerouting
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.journal_plan import JournalPlan
from threadgraph.storage.sync.masking import Guard
from threadgraph.storage.sync.plan import Plan
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import ThreadPlan, plan_ingest
from threadgraph.values import times, topics


def plan(
    store: Store,
    scope: BranchScope,
    topic: str,
    found: LogFiles | None,
    *,
    stored: StoredLog | None = None,
    thorough: bool = True,
    with_monolith: bool = False,
) -> Plan:
    """Read a whole log: a thread's, or the journal.

    Args:
        store: The graph and the mirror.
        scope: Says which records belong to this branch.
        topic: A thread's, or JOURNAL.
        found: A thread's files, if they have been listed.
        stored: What the graph has of a thread, if that has been loaded.
        thorough: Also take edits from a page that git tracks, which a read does not.
        with_monolith: Watercooler's monolithic files have changed, and may hold news.
    """
    if topic == JOURNAL:
        return _plan_journal(store, scope)
    key = topics.topic_key(topic)
    stored = stored or logs.load(store.graph, [key]).get(key) or StoredLog(topic)
    return _plan_thread(store, scope, stored, found, thorough, with_monolith)


def is_journal_in_step(store: Store) -> bool:
    """Whether its files hold all that the graph has of it, in order."""
    seen, version = checkpoints.load(store.graph, JOURNAL), journal_queries.versions(store.graph)
    return (seen.in_step_at if seen else 0) == version.journal


def _plan_journal(store: Store, scope: BranchScope) -> Plan:
    read, stored = snapshot.read_journal(store.layout), journal_queries.load(store.graph)
    away = _away(stored, read, _missing(stored, read, scope), scope)
    guard = _guard(store, stored, read)
    of_threads = logs.tombstones(store.graph) if stored.log or read.all_records else []

    def forgetting(known: list[Record]) -> Forgotten:
        return ForgottenSources([*of_threads, *known])

    ingest = ingestion.take_records(stored, guard.snapshot(read), times.now(), away, forgetting)
    ingest.move_away(read.departed)
    ingest.displaced += guard.originals
    return JournalPlan(store, scope, stored, read, ingest)


def _plan_thread(
    store: Store,
    scope: BranchScope,
    stored: StoredLog,
    found: LogFiles | None,
    thorough: bool,
    with_monolith: bool,
) -> Plan:
    found = _locate(store.layout, stored, found)
    read = snapshot.read_thread(found, SegmentWriter(store.layout, found.key).logged_ids())
    copies.mark(store.graph, store.layout, read)
    if not stored.revision:
        stored.topic = found.topic
    own = rerouting.unparked(stored)
    missing = _missing(own, read, scope)
    if with_monolith or missing or not found.named(layout.ENTRIES):
        read.leftovers = store.monolith.current().threads.get(found.key, MonolithPart())
    away, guard = _away(stored, read, missing, scope), _guard(store, own, read)
    ingest = plan_ingest(own, guard.snapshot(read), times.now(), thorough=thorough, away=away)
    ingest.displaced += guard.originals
    typed_on = edit_backup.branch_of(read, scope) if thorough and ingest.typed else None
    if typed_on not in (None, scope.branch):
        ingest.remove({record.id for record in ingest.typed})

    def may_park(record: Record) -> bool:
        """Whether it may leave this thread. One that only a projection holds must stay."""
        if record.id in ingest.elsewhere:
            return not store.has_own_graph
        return thorough or record.id in logged or record.id not in ingest.here

    known, logged = store.graph.routes, read.segments.ids()
    lenders = known.names.keys() - {found.key} if found.key in known.names else ()
    lent = route_queries.lent_to(store.graph, found.key, lenders) if lenders else []
    rerouting.apply(ingest, known, lent, read.segments.united, may_park=may_park)
    return ThreadPlan(store, scope, stored, read, ingest, typed_on)


def _missing(stored: StoredLog, read: Snapshot, scope: BranchScope) -> list[Record]:
    """The known records that the files lack, or have only in a stale projection."""
    if read.departed and not scope.may_hold_back:
        read.departed = set()
    elif not read.departed.isdisjoint(record.id for _, record in read.records):
        # A file that git tracks is this branch's own, and no stale projection.
        read.departed -= {record.id for path, record in read.records if path in scope.tracked}
    held = {record.id for _, record in read.all_records} - read.departed
    stale = {record.id: record for _, record in read.records if record.id in read.departed}
    lacking = (record for key, record in (stale | stored.log).items() if key not in held)
    return [record for record in lacking if not routes.is_borrowed(record)]


def _away(stored: StoredLog, read: Snapshot, missing: list[Record], scope: BranchScope) -> set[str]:
    """The ids of the missing records that are another branch's. The others count as present."""
    in_monolith = {record.id for record in read.leftovers.entries}
    missing = [record for record in missing if record.id not in in_monolith]
    has_files = bool(read.segments.records or (read.holds_a_thread and not read.departed))
    away = scope.away(missing, stored.origins, has_files=has_files)
    away |= _summaries_of(away, missing)
    read.departed -= in_monolith | {record.id for record in missing if record.id not in away}
    return away


def _guard(store: Store, stored: StoredLog, read: Snapshot) -> Guard:
    in_git = read.tracked_records(store.layout).values()
    return Guard([*stored.log.values(), *read.leftovers.entries, *in_git])


def _summaries_of(away: set[str], missing: list[Record]) -> set[str]:
    """A summary quotes entries, so it stays away with them."""
    absent = {
        r.entry_id for r in missing if r.id in away and r.kind in (records.ENTRY, records.EDIT)
    }
    summaries = (record for record in missing if record.kind == records.SUMMARY)
    return {r.id for r in summaries if r.entry_id in absent or (absent and r.entry_id is None)}


def _locate(places: Layout, stored: StoredLog, found: LogFiles | None) -> LogFiles:
    """Find a thread's files. Listing folders is slow in a large store, so it is a last resort."""
    key = topics.topic_key(stored.topic)
    markdown = f"{places.root}/{stored.markdown}"
    if found is None and not (stored.markdown and os.path.exists(markdown)):
        found = places.scan(only=key).threads.get(key, LogFiles(stored.topic))
    if found is None:
        return places.usual_files(stored.topic, markdown)
    # The listing may be older than the lock, so the usual places are looked at again.
    topic = stored.topic if stored.revision else found.topic
    usual = places.usual_files(topic, places.new_markdown_file(topic))
    return found.joined_with(usual)
