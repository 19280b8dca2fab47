"""Which thread shows a record, after renames and moves.

A record stays in the log of the thread that it was written to, so git sees no file change. If
another thread is to show it, its own thread **parks** it, and the other **borrows** a copy.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.values import topics

KINDS = (records.RENAME, records.MOVE)
_PARKED = "parked:"
_BORROWED_FROM = "moved_from"


class Routes(NamedTuple):
    names: Mapping[str, str] = {}
    """By thread key, today's topic, for each thread that a rename or a move has touched."""
    moves: Mapping[str, str] = {}
    """By entry id, the key of its thread."""
    last_instant: int = 0

    def topic(self, typed: str) -> str:
        return self.names.get(topics.topic_key(typed), typed)

    def key(self, key: str) -> str:
        return topics.topic_key(self.names[key]) if key in self.names else key

    def home(self, key: str, record: Record) -> str:
        """The key of the thread that shows a record of this thread's log."""
        if record.kind in (*KINDS, records.FORGET):
            return key
        return self.moves.get(record.entry_id or "") or self.key(key)


@lru_cache(maxsize=8)
def decode(text: str) -> Routes:
    return Routes(*json.loads(text))


def fold(events: Iterable[Record]) -> Routes:
    """Fold renames and moves. A rename joins two names for good, and the last name counts."""
    names: dict[str, str] = {}
    moves, last = {}, 0
    for event in records.in_order(events):
        old, new = (topics.slug(event.line[name]) for name in ("thread_topic", "to"))
        joined = {names.setdefault(topics.topic_key(each), each) for each in (old, new)}
        if event.kind == records.RENAME:
            names = {key: new if name in joined else name for key, name in names.items()}
        else:
            moves[event.line["entry"]] = topics.topic_key(new)
        last = event.instant
    return Routes(names, {e: topics.topic_key(names[key]) for e, key in moves.items()}, last)


def parked_kind(home: str) -> str:
    return _PARKED + home


def parked(record: Record, home: str, origin: str) -> Record:
    """A parked record as the graph keeps it: inside an event that nothing shows."""
    held = {"record": record.line, "origin": origin}
    return records.make_event(_PARKED + record.id, parked_kind(home), "", record.instant, **held)


def is_parked(record: Record) -> bool:
    return record.kind.startswith(_PARKED) and "record" in record.line


def unparked(event: Record) -> Record:
    return Record.of(event.line["record"])


def borrowed(record: Record, lender: str, topic: str) -> Record:
    more = {"thread_topic": topic} if "thread_topic" in record.line else {}
    return Record.of(records.in_key_order(record.line | more | {_BORROWED_FROM: lender}))


def is_borrowed(record: Record) -> bool:
    return _BORROWED_FROM in record.line


def as_own(record: Record) -> Record:
    return Record.of({key: value for key, value in record.line.items() if key != _BORROWED_FROM})


def bearing_on_routes(log: Iterable[Record], *, is_routed: bool) -> Sequence[Record]:
    """The records whose coming or going other threads must follow."""
    kinds = (*KINDS, records.FORGET) if is_routed else KINDS
    return [each for each in log if each.kind in kinds or is_parked(each)]
