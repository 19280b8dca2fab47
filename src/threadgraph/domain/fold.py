"""A thread's state, folded from its records in a fixed order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from threadgraph.domain import lines, records
from threadgraph.domain.records import Record
from threadgraph.text import merging
from threadgraph.values import ids, times, topics

CLOSED_STATUSES = ("DONE", "CLOSED", "MERGED", "RESOLVED", "ABANDONED", "OBSOLETE")
DEFAULT_STATUS = "OPEN"
DEFAULT_BALL = "codex"
STATE_FIELDS = ("title", "status", "ball")
ARCHIVED = "archived"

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
    """How many edits overrode lines of an edit that they had not seen."""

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
    def time(self) -> int:
        """When it was written, as corrected by any edit."""
        return times.parse(self.fields["timestamp"]) or 0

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


class Prefix(NamedTuple):
    """What a thread's earlier records add up to, so that an append need not load them."""

    entries: int = 0
    shown: int = 0
    text_ids: Sequence[str] = ()
    next_index: int = 0
    created: str = ""
    last_updated: str = ""
    last_agent: str = ""
    last_entry_id: str = ""
    tags: Sequence[str] = ()


_NO_PREFIX = Prefix()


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
    prefix: Prefix = _NO_PREFIX
    """The sum of the earlier records, which the lists above then leave out."""

    @property
    def exists(self) -> bool:
        return bool(self.entries or self.set_by or self.prefix.shown)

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
    def is_archived(self) -> bool:
        return self.values.get(ARCHIVED) is True

    @property
    def status_entry(self) -> str | None:
        """The id of the entry that was written with the status, and so may give its reason."""
        instant = self.set_by["status"].instant
        return next(
            (e.entry_id for e in self.entries if 0 <= e.record.instant - instant <= 1), None
        )

    @property
    def created(self) -> str:
        if self.prefix.shown:
            return self.prefix.created
        first = self.entries[0].fields if self.entries else self.shown[0].line
        return str(self.values.get("created") or first["timestamp"])

    @property
    def last_updated(self) -> str:
        return str(self.shown[-1].line["timestamp"]) if self.shown else self.prefix.last_updated

    @property
    def last_agent(self) -> str:
        return str(self.entries[-1].fields["agent"]) if self.entries else self.prefix.last_agent

    @property
    def entry_count(self) -> int:
        return self.prefix.entries + len(self.entries)

    @property
    def shown_count(self) -> int:
        return self.prefix.shown + len(self.shown)

    @property
    def entry_ids(self) -> list[str]:
        """The ids of the entries in order, starting with the last one of the prefix."""
        return [*filter(None, [self.prefix.last_entry_id]), *(e.entry_id for e in self.entries)]

    @property
    def tags(self) -> list[str]:
        return [*self.prefix.tags, *tags_of(self.events)]

    @property
    def text_ids(self) -> list[str]:
        """The ids of the records that carry text: the entries and their edits."""
        return [*self.prefix.text_ids, *(r.id for r in self.shown if r.kind != records.STATE)]

    @property
    def next_index(self) -> int:
        highest = max((entry.fields["index"] for entry in self.entries), default=-1)
        return int(max(highest + 1, self.entry_count, self.prefix.next_index))

    @property
    def digest(self) -> str:
        """A digest of the thread's text, which shows when a summary is of an earlier text."""
        return ids.digest(self.text_ids)

    def as_prefix(self) -> Prefix:
        return Prefix(
            entries=self.entry_count,
            shown=self.shown_count,
            text_ids=self.text_ids,
            next_index=self.next_index,
            created=self.created,
            last_updated=self.last_updated,
            last_agent=self.last_agent,
            last_entry_id=self.entry_ids[-1],
            tags=self.tags,
        )

    def entry(self, entry_id: str) -> EntryState | None:
        return next((each for each in self.entries if each.entry_id == entry_id), None)

    def summary(self) -> Record | None:
        return next((e for e in reversed(self.events) if e.kind == records.SUMMARY), None)


def fold(topic: str, found: Iterable[Record]) -> ThreadState:
    """Fold records into a thread's state. Its topic is spelt as in its first record."""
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


def appended(start: ThreadState, new: Sequence[Record]) -> ThreadState:
    """The state after new entries and state events, given one that holds only a prefix."""
    state = replace(
        start,
        values=dict(start.values),
        set_by={},
        entries=[],
        events=[*start.events],
        shown=[*new],
    )
    for record in new:
        if record.kind == records.ENTRY:
            state.entries.append(EntryState(record, state.entry_count, record.line))
        else:
            _apply_to_thread(state, record)
        state.last_instant = record.instant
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
    values = {key: changes[key] for key in records.EDITABLE if isinstance(changes.get(key), str)}
    timestamp = lines.standard_timestamp(changes.get("timestamp"))
    return values | {"timestamp": timestamp} if timestamp else values


def tags_of(events: Iterable[Record]) -> list[str]:
    tags: dict[str, None] = {}
    for event in events:
        if event.kind == records.ANNOTATION and event.line.get("kind") == "tag":
            tags[str(event.line.get("value"))] = None
        elif event.kind == records.ANNOTATION and event.line.get("kind") == "tag_remove":
            tags.pop(str(event.line.get("value")), None)
    return list(tags)
