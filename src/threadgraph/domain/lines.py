"""Turning a JSON object from any tool or editor into a well-formed record."""

from typing import Any

from threadgraph.domain import records
from threadgraph.domain.records import Line, Record
from threadgraph.values import ids, times

_EVENT_FIELDS: dict[str, dict[str, type]] = {
    records.STATE: {"set": dict},
    records.EDIT: {"entry_id": str, "set": dict},
    records.LINK: {"entry_id": str, "relation": str, "target": str},
    records.UNLINK: {"entry_id": str, "relation": str, "target": str},
    records.SUMMARY: {"summary": str, "of": str, "model": str},
    records.RENAME: {"thread_topic": str, "to": str},
    records.MOVE: {"thread_topic": str, "entry": str, "to": str},
    records.FORGET: {"salt": str, "hashes": list},
}
_NO_TIME = times.to_text(0)
ORIGINAL_TIMESTAMP = "original_timestamp"
"""The key that keeps a timestamp that could not be read."""


class NotARecordError(ValueError):
    """The message completes "this line ..."."""


def entry_record(line: Line, topic: str) -> Record:
    kind = str(line.get("type") or records.ENTRY).strip().lower()
    if kind != records.ENTRY or not ("body" in line or "title" in line):
        raise NotARecordError("is not an entry")
    line = dict(line)
    for name in (*records.EDITABLE, "summary"):
        if not isinstance(line.get(name), str):
            line[name] = "" if line.get(name) is None else records.encode(line[name])
    settle_timestamp(line)
    index = line.get("index")
    if type(index) is not int or not 0 <= index < 2**31:
        line["index"] = index_in(str(index)) or 0
        if index and index_in(str(index)) is None:
            line["original_index"] = index
    entry_id = str(line.get("entry_id") or line.get("id") or "").strip().removeprefix("entry:")
    if not ids.is_usable(entry_id):
        content = entry_id or [line[name] for name in ("index", *records.EDITABLE)]
        if entry_id:
            line["original_id"] = entry_id
        entry_id = ids.stable_id(times.parse(line["timestamp"]) or 0, content)
    elif line.get("id") not in (None, "", entry_id, f"entry:{entry_id}"):
        line["original_id"] = line["id"]
    line.update(id=f"entry:{entry_id}", type=records.ENTRY, entry_id=entry_id)
    if not isinstance(line.get("thread_topic"), str):
        line["thread_topic"] = topic
    return Record.of(records.in_key_order(line))


def thread_record(line: Line, topic: str) -> Record:
    """Read a line of a thread's segments, which may be of any kind."""
    if line.get("type") == "event":
        return event_record(line)
    is_annotation = "target_id" in line and line.get("type") != records.ENTRY
    return annotation_record(line) if is_annotation else entry_record(line, topic)


def index_in(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def event_record(line: Line) -> Record:
    """Read an event. One of a kind that a later version adds is kept, and has no effect."""
    kind = line.get("kind")
    if line.get("type") != "event" or not isinstance(kind, str) or not _has_id(line, "event:"):
        raise NotARecordError("is not an event")
    if kind in (records.ENTRY, records.EPISODE, records.ANNOTATION):
        raise NotARecordError(f"is an event of the reserved kind {kind!r}")
    for name, expected in _EVENT_FIELDS.get(kind, {}).items():
        if not isinstance(line.get(name), expected):
            raise NotARecordError(f"is a {kind} event without a valid {name!r}")
    if not isinstance(line.get("entry_id", ""), str):
        raise NotARecordError(f"is a {kind} event without a valid 'entry_id'")
    line = dict(line)
    settle_timestamp(line)
    return Record.of(records.in_key_order(line))


def annotation_record(line: Line) -> Record:
    if "target_id" not in line or line.get("type") in (records.ENTRY, records.EPISODE, "event"):
        raise NotARecordError("is not an annotation")
    line = dict(line)
    settle_timestamp(line)
    if not _has_id(line, ""):
        line["id"] = ids.stable_id(times.parse(line["timestamp"]) or 0, line)
    return Record.of(records.in_key_order(line))


def _has_id(line: Line, prefix: str) -> bool:
    found = line.get("id")
    return isinstance(found, str) and found.startswith(prefix) and ids.is_usable(found)


def settle_timestamp(line: Line) -> None:
    given = line.get("timestamp")
    line["timestamp"] = standard_timestamp(given) or _NO_TIME
    if given and line["timestamp"] == _NO_TIME != given:
        line[ORIGINAL_TIMESTAMP] = given


def standard_timestamp(value: Any) -> str | None:
    """A time in any spelling, or seconds since 1970, in the form that Watercooler reads."""
    if type(value) in (int, float) and 0 < value < 10**14:
        in_milliseconds = value > 10**11
        return times.to_text(round(value * (1000 if in_milliseconds else times.SECOND)))
    instant = times.parse(value.strip()) if isinstance(value, str) else None
    if instant is None:
        return None
    return value if times.STANDARD.fullmatch(value) else times.to_text(instant)
