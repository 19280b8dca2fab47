"""A thread's state, folded from its records in a fixed order."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from threadgraph.domain import ids, merging, records, topics
from threadgraph.domain.records import Record

CLOSED_STATUSES = ("DONE", "CLOSED", "MERGED", "RESOLVED", "ABANDONED", "OBSOLETE")
DEFAULT_STATUS = "OPEN"
DEFAULT_BALL = "codex"
STATE_FIELDS = ("title", "status", "ball")

SHOWN = (records.ENTRY, records.STATE, records.EDIT)
"""The kinds of record that markdown shows and that count as activity."""


@dataclass(slots=True)
class EntryState:
    record: Record
    position: int
    fields: records.Line
    """The entry's line with its edits applied."""
    events: list[Record] = field(default_factory=list)
    edits: list[tuple[Record, records.Line]] = field(default_factory=list)
    """Each edit, with the fields as it left them."""
    clashes: int = 0
    """How many of them overrode lines of an edit that they had not seen."""

    @property
    def entry_id(self) -> str:
        return str(self.fields["entry_id"])

    @property
    def title(self) -> str:
        return str(self.fields["title"])

    @property
    def body(self) -> str:
        return str(self.fields["body"])

    @property
    def digest(self) -> str:
        return ids.content_hash(self.title, self.body)

    def versions(self) -> list[tuple[Record, records.Line]]:
        """Every version, oldest first, each with the record that made it."""
        return [(self.record, self.record.line), *self.edits]

    def apply_edit(self, event: Record) -> None:
        changes, base = _edited_values(event), event.line.get("base")
        if "body" in changes and base not in (None, ids.digest(self.body)):
            bodies = (line["body"] for _, line in self.versions())
            if (started := next((b for b in bodies if ids.digest(b) == base), None)) is not None:
                changes["body"], has_clash = merging.merge(started, self.body, changes["body"])
                self.clashes += has_clash
        self.fields = self.fields | changes
        self.edits.append((event, self.fields))

    def summary(self) -> tuple[str, str]:
        """The recorded summary of the current text and the model that made it, or blanks."""
        for event in reversed(self.events):
            if event.kind == records.SUMMARY and event.line["of"] == self.digest:
                return event.line["summary"], event.line["model"]
        is_original = self.body == self.record.line["body"]
        return self.fields["summary"] if is_original else "", ""


@dataclass(slots=True)
class ThreadState:
    topic: str
    values: dict[str, Any]
    """Title, status, ball and whatever else was set, such as another tool's keys."""
    set_by: dict[str, Record] = field(default_factory=dict)
    entries: list[EntryState] = field(default_factory=list)
    events: list[Record] = field(default_factory=list)
    """The events that are about the thread, not about one entry."""
    shown: list[Record] = field(default_factory=list)
    last_instant: int = 0

    @property
    def exists(self) -> bool:
        return bool(self.entries or self.set_by)

    @property
    def title(self) -> str:
        return str(self.values["title"])

    @property
    def status(self) -> str:
        return str(self.values["status"])

    @property
    def ball(self) -> str:
        return str(self.values["ball"])

    @property
    def created(self) -> str:
        first = self.entries[0].record if self.entries else self.shown[0]
        return str(self.values.get("created") or first.line["timestamp"])

    @property
    def last_updated(self) -> str:
        return str(self.shown[-1].line["timestamp"])

    @property
    def next_index(self) -> int:
        highest = max((entry.fields["index"] for entry in self.entries), default=-1)
        return int(max(highest + 1, len(self.entries)))

    @property
    def digest(self) -> str:
        """Names the thread's text, so that a summary of an earlier one is known as stale."""
        return ids.digest([record.id for record in self.shown if record.kind != records.STATE])

    def entry(self, entry_id: str) -> EntryState | None:
        return next((each for each in self.entries if each.entry_id == entry_id), None)

    def summary(self) -> Record | None:
        return next((e for e in reversed(self.events) if e.kind == records.SUMMARY), None)


def fold(topic: str, found: Iterable[Record]) -> ThreadState:
    """`topic` is any spelling. The thread keeps that of its first record."""
    ordered = records.in_order(found)
    shown = [record for record in ordered if record.kind in SHOWN]
    topic = _first_spelling(topic, shown)
    defaults = {
        "title": topics.default_title(topic),
        "status": DEFAULT_STATUS,
        "ball": DEFAULT_BALL,
    }
    state = ThreadState(topic, defaults, shown=shown)
    state.last_instant = ordered[-1].instant if ordered else 0
    entries = [record for record in shown if record.kind == records.ENTRY]
    state.entries = [EntryState(record, at, record.line) for at, record in enumerate(entries)]
    by_id = {entry.entry_id: entry for entry in state.entries}
    for event in ordered:
        if event.kind == records.ENTRY:
            continue
        if event.entry_id is None:
            _apply_to_thread(state, event)
        elif entry := by_id.get(event.entry_id):
            entry.events.append(event)
            if event.kind == records.EDIT:
                entry.apply_edit(event)
    return state


def _first_spelling(topic: str, shown: list[Record]) -> str:
    key = topics.topic_key(topic)
    spellings = (str(record.line.get("thread_topic")) for record in shown)
    return topics.slug(next((each for each in spellings if topics.topic_key(each) == key), topic))


def _apply_to_thread(state: ThreadState, event: Record) -> None:
    state.events.append(event)
    if event.kind == records.STATE:
        state.values.update(event.line["set"])
        state.set_by.update(dict.fromkeys(event.line["set"], event))


def _edited_values(event: Record) -> records.Line:
    changes = event.line["set"]
    return {key: changes[key] for key in records.EDITABLE if isinstance(changes.get(key), str)}


def tags_of(events: Iterable[Record]) -> list[str]:
    tags: dict[str, None] = {}
    for event in events:
        if event.kind == records.ANNOTATION and event.line.get("kind") == "tag":
            tags[str(event.line.get("value"))] = None
        elif event.kind == records.ANNOTATION and event.line.get("kind") == "tag_remove":
            tags.pop(str(event.line.get("value")), None)
    return list(tags)
