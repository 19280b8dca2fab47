"""Reading a thread's files, and planning from them and from what the graph has."""

import os

from threadgraph.domain import records, routes, times, topics
from threadgraph.domain.records import Record
from threadgraph.storage.falkordb import route_queries
from threadgraph.storage.falkordb.logs import StoredThread
from threadgraph.storage.mirror import layout, snapshot
from threadgraph.storage.mirror.layout import Layout, ThreadFiles
from threadgraph.storage.mirror.segments import SegmentWriter
from threadgraph.storage.mirror.snapshot import MonolithPart, Snapshot
from threadgraph.storage.sync import copies, edit_backup, rerouting
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.masking import Guard
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import ThreadPlan, plan_ingest


def plan_thread(
    store: Store,
    stored: StoredThread,
    scope: BranchScope,
    found: ThreadFiles | None,
    *,
    thorough: bool,
    with_monolith: bool = False,
) -> ThreadPlan:
    found = _locate(store.layout, stored, found)
    read = snapshot.read_thread(found, SegmentWriter(store.layout, found.key).logged_ids())
    copies.mark(store.graph, store.layout, read)
    if not stored.revision:
        stored.topic = found.topic
    if read.departed and not scope.may_hold_back:
        read.departed = set()
    elif not read.departed.isdisjoint(record.id for _, record in read.records):
        # A file of format 1 that git tracks is this branch's own, and no stale projection.
        read.departed -= {record.id for path, record in read.records if path in scope.tracked}
    own = rerouting.unparked(stored)
    missing = [record for record in _missing(own, read) if not routes.is_borrowed(record)]
    if with_monolith or missing or not found.named(layout.ENTRIES):
        read.leftovers = store.monolith.current().threads.get(found.key, MonolithPart())
    in_monolith = {record.id for record in read.leftovers.entries}
    missing = [record for record in missing if record.id not in in_monolith]
    has_files = bool(read.segments.records or (read.holds_a_thread and not read.departed))
    away = scope.away(missing, stored.origins, has_files=has_files)
    away |= _summaries_of(away, missing)
    read.departed -= in_monolith | {record.id for record in missing if record.id not in away}
    in_git = read.all_records if store.layout.format == 1 else read.logged_records
    guard = Guard([*own.log.values(), *read.leftovers.entries, *(r for _, r in in_git)])
    ingest = plan_ingest(own, guard.snapshot(read), times.now(), thorough=thorough, away=away)
    ingest.displaced += guard.originals
    typed_on = edit_backup.branch_of(read, scope) if thorough and ingest.typed else None
    if typed_on not in (None, scope.branch):
        ingest.remove({record.id for record in ingest.typed})

    def may_park(record: Record) -> bool:
        """Not what only a projection holds, until a write or a sync logs it."""
        if record.id in ingest.elsewhere:
            return not store.decides
        return thorough or record.id in logged or record.id not in ingest.here

    known, logged = store.graph.routes, read.segments.ids()
    lenders = known.names.keys() - {found.key} if found.key in known.names else ()
    lent = route_queries.lent_to(store.graph, found.key, lenders) if lenders else []
    rerouting.apply(ingest, known, lent, read.segments.united, may_park=may_park)
    return ThreadPlan(stored, read, ingest, store.layout, scope, store.decides, typed_on)


def _missing(stored: StoredThread, read: Snapshot) -> list[Record]:
    """The known records that the files lack, or have only in a stale projection."""
    held = {record.id for _, record in read.all_records} - read.departed
    stale = {record.id: record for _, record in read.records if record.id in read.departed}
    return [record for key, record in (stale | stored.log).items() if key not in held]


def _summaries_of(away: set[str], missing: list[Record]) -> set[str]:
    """A summary quotes entries, so it stays away with them."""
    absent = {
        r.entry_id for r in missing if r.id in away and r.kind in (records.ENTRY, records.EDIT)
    }
    summaries = (record for record in missing if record.kind == records.SUMMARY)
    return {r.id for r in summaries if r.entry_id in absent or (absent and r.entry_id is None)}


def _locate(places: Layout, stored: StoredThread, found: ThreadFiles | None) -> ThreadFiles:
    """Listing folders takes time that grows with the store, so it is kept for the unusual."""
    key = topics.topic_key(stored.topic)
    markdown = f"{places.root}/{stored.markdown}"
    if found is None and not (stored.markdown and os.path.exists(markdown)):
        found = places.scan(only=key).threads.get(key, ThreadFiles(stored.topic))
    if found is None:
        return places.usual_files(stored.topic, markdown)
    # The listing may be older than the lock, so the usual places are looked at again.
    topic = stored.topic if stored.revision else found.topic
    usual = places.usual_files(topic, places.new_markdown_file(topic))
    return found.joined_with(usual)
