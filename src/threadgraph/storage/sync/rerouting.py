"""Applying the routes to one thread's plan: what it parks, and what it borrows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from threadgraph.domain import records, routes
from threadgraph.domain.records import Record
from threadgraph.domain.routes import Routes
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.values import topics


def unparked(stored: StoredLog) -> StoredLog:
    """The stored log with its parked records as themselves, to compare with its files."""
    if not any(map(routes.is_parked, stored.log.values())):
        return stored
    own = (routes.unparked(r) if routes.is_parked(r) else r for r in stored.log.values())
    return replace(stored, log={record.id: record for record in own})


def apply(
    ingest: Ingest,
    known: Routes,
    lent: Sequence[tuple[str, Record]],
    logged: Callable[[], Mapping[str, Record]],
    *,
    may_park: Callable[[Record], bool],
) -> None:
    """Call it after the files are read, as their markdown may show what is about to leave."""
    key, held = topics.topic_key(ingest.topic), [*ingest.log.values(), *ingest.elsewhere.values()]
    if key not in known.names and not any(map(routes.is_borrowed, held)):
        return
    copies = {record.id for record in held if routes.is_borrowed(record)}
    ingest.remove(copies)
    own = [record for record in held if record.id not in copies]
    ingest.add_tombstones([*_tombstones(key, own, known, lent)])
    ingest.add([record for record in logged().values() if record.id in copies])
    own = [*ingest.log.values(), *ingest.elsewhere.values()]
    ingest.parked = {r.id: r for r in own if known.home(key, r) != key and may_park(r)}
    ingest.parked_elsewhere = ingest.parked.keys() & ingest.elsewhere.keys()
    ingest.remove(ingest.parked.keys())
    ingest.add(
        routes.borrowed(routes.unparked(each), lender, known.topic(ingest.topic))
        for lender, each in sorted(lent, key=lambda pair: pair[0])
        if routes.is_parked(each)
    )


def _tombstones(
    key: str, own: Sequence[Record], known: Routes, lent: Sequence[tuple[str, Record]]
) -> Iterator[Record]:
    """Other threads' tombstones that bear on this one. One that erases text here joins its log."""
    for lender, each in lent:
        if each.kind == records.FORGET and not routes.is_borrowed(each):
            is_for_here = (known.moves.get(each.entry_id or "") or known.key(lender)) == key
            may_cover = each.entry_id or known.key(lender) == known.key(key)
            if may_cover and any(map(Forgotten([each]).covers, own)):
                yield each
            elif is_for_here:
                yield routes.borrowed(each, lender, known.topic(key))
