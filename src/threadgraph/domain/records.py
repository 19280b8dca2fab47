"""Records: the lines of the mirror's JSONL, which never change once written."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from threadgraph.values import times

Line = dict[str, Any]

ENTRY = "entry"
STATE = "state"
"""`set` gives the thread new values, such as status, ball or title."""
EDIT = "edit"
"""`set` gives the entry `entry_id` new values, such as title, body or timestamp.

`base` is the digest of the body that was edited, by which edits in two clones are merged.
"""
LINK, UNLINK = "link", "unlink"
"""The entry `entry_id` has a `relation` to the node `target`, or has none, whatever it says."""
SUMMARY = "summary"
"""A model's `summary` of the entry `entry_id`, or else of the thread."""
FORGET = "forget"
"""The tombstone of the entry `entry_id`, or else of the thread."""
RENAME = "rename"
"""The thread is now called `to`."""
MOVE = "move"
"""The entry `entry` is now in the thread `to`."""
ANNOTATION = "annotation"
"""A line of Watercooler's annotations.jsonl."""

EPISODE = "record"
"""An episode or a lesson. It belongs to the tenant's journal, not to a thread."""

SORTS_AT = "sorts_at"
"""Where a record sorts, if that must be later than its timestamp."""

EDITABLE = ("title", "body", "agent", "role", "entry_type")

# Watercooler's own order and encoding, so that its files are not rewritten for their form alone.
_KEY_ORDER = {
    key: rank
    for rank, key in enumerate(
        [
            *("id", "type", "target_id", "target_type", "kind", "value", "actor", "entry_id"),
            *("thread_topic", "index", "agent", "role", "entry_type", "title", "timestamp", "body"),
            *("summary", "file_refs", "pr_refs", "commit_refs", "code_branch", "code_commit"),
        ]
    )
}
encode = json.JSONEncoder(separators=(",", ":")).encode


def in_key_order(line: Mapping[str, Any]) -> Line:
    return {key: line[key] for key in _ordered(tuple(line))}


@lru_cache(maxsize=256)
def _ordered(keys: tuple[str, ...]) -> list[str]:
    return sorted(keys, key=lambda key: (_KEY_ORDER.get(key, 99), key))


@dataclass(frozen=True, slots=True)
class Record:
    """One line, with its id, kind and instant read out."""

    id: str
    kind: str
    instant: int
    """The time at which it sorts, which may be later than its timestamp."""
    line: Line

    @classmethod
    def of(cls, line: Line) -> "Record":
        """Make a record of a line that is well formed, as the readers in `lines` leave it."""
        instant = times.parse(line["timestamp"]) or 0
        if isinstance(later := line.get(SORTS_AT), str):
            instant = max(instant, times.parse(later) or 0)
        if line.get("type") in (ENTRY, EPISODE):
            return cls(line["id"], line["type"], instant, line)
        if line.get("type") == "event":
            return cls(line["id"], line["kind"], instant, line)
        return cls(f"{ANNOTATION}:{line['id']}", ANNOTATION, instant, line)

    @property
    def time(self) -> int:
        """When it was written."""
        return times.parse(self.line["timestamp"]) or 0

    def written_at(self, now: int) -> "Record":
        """A new record sorts after all that its writer saw, even one from a clock that runs ahead.

        It keeps that place, and gets its true time.
        """
        if self.instant - now < times.SECOND:
            return self
        dates = {"timestamp": times.to_text(now), SORTS_AT: self.line["timestamp"]}
        return Record.of(in_key_order(self.line | dates))

    @property
    def order(self) -> tuple[int, int, str]:
        return self.instant, self.line["index"] if self.kind == ENTRY else -1, self.id

    @property
    def entry_id(self) -> str | None:
        """The entry that this record is, or is about."""
        if self.kind == ANNOTATION:
            is_on_entry = self.line.get("target_type") == ENTRY
            return str(self.line.get("target_id")) if is_on_entry else None
        return self.line.get("entry_id")


def in_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda record: record.order)


def make_entry(entry_id: str, topic: str, index: int, timestamp: str, **fields: Any) -> Record:
    blank = dict.fromkeys([*EDITABLE, "summary"], "")
    identity = {"id": f"entry:{entry_id}", "type": ENTRY, "entry_id": entry_id}
    place = {"thread_topic": topic, "index": index, "timestamp": timestamp}
    return Record.of(in_key_order({**blank, **fields, **identity, **place}))


def make_event(event_id: str, kind: str, topic: str, instant: int, **fields: Any) -> Record:
    identity = {"id": f"event:{event_id}", "type": "event", "kind": kind}
    place = {"thread_topic": topic, "timestamp": times.to_text(instant)}
    return Record.of(in_key_order({**fields, **identity, **place}))


def decode_all(texts: Iterable[str]) -> list[Any]:
    """Parse what `encode` wrote. One call to the parser is much quicker than one for each."""
    return list(json.loads(f"[{','.join(texts)}]"))


def parse_all(lines: Iterable[str]) -> list[Record]:
    return [Record.of(line) for line in decode_all(lines)]
