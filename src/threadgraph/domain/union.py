"""Set union of records. Order and repetition make no difference to the result."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from threadgraph.domain import records
from threadgraph.domain.records import SORTS_AT, Line, Record
from threadgraph.values import times

Log = dict[str, Record]
"""A thread's records by id."""

# These may differ between copies of a record without any of a user's words being at stake.
_BOOKKEEPING = {*"timestamp index thread_topic file_refs pr_refs commit_refs".split(), SORTS_AT}
_BOOKKEEPING |= {"source_ref", "source_line", "source_headings", "source_updated"}


class Displaced(NamedTuple):
    """Text that lost a tie-break and is in no record now."""

    record: Record
    field: str
    text: str


def unite(log: Log, arrivals: Iterable[Record]) -> list[Displaced]:
    """Add records to a log, in place."""
    displaced: list[Displaced] = []
    for record in arrivals:
        known = log.setdefault(record.id, record)
        if known is not record and known.line != record.line:
            # Events of one id and two kinds cannot be blended, so one of them wins whole.
            same_kind = known.kind == record.kind
            line = _blend(known.line, record.line) if same_kind else _best(known.line, record.line)
            merged = log[record.id] = Record.of(line)
            displaced += _displaced(known, merged) + _displaced(record, merged)
    return displaced


def fill_blanks(known: Record, stale: Record) -> Record:
    """A record with what only an older copy has, such as a summary."""
    extra = {key: value for key, value in stale.line.items() if value and not known.line.get(key)}
    extra.pop("index", None)
    return Record.of(records.in_key_order(known.line | extra)) if extra else known


def _blend(one: Line, other: Line) -> Line:
    line = one | other
    for key in one.keys() & other.keys():
        if key == "timestamp":
            line[key] = min(one[key], other[key], key=lambda text: (times.parse(text), text))
        elif key == "index" and one.get("type") == records.ENTRY:
            line[key] = min(one[key], other[key])
        else:
            line[key] = _best(one[key], other[key])
    return records.in_key_order(line)


def _best(one: Any, other: Any) -> Any:
    """The longer value, so that a filled field beats a blank one and a whole text a cut one."""

    def rank(value: Any) -> tuple[bool, int, str]:
        text = records.encode(value)
        return bool(value), len(value if isinstance(value, str) else text), text

    return max(one, other, key=rank)


def _displaced(copy: Record, merged: Record) -> list[Displaced]:
    def text_of(value: Any) -> str:
        return value if isinstance(value, str) else records.encode(value)

    return [
        Displaced(copy, key, text_of(value))
        for key, value in copy.line.items()
        if value
        and key not in _BOOKKEEPING
        and " ".join(text_of(value).split()) not in " ".join(text_of(merged.line.get(key)).split())
    ]
