"""Imported text as records of the mirror. A repeat adds only what its source has changed."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from threadgraph.decision_rules import mentions
from threadgraph.domain import records, sources
from threadgraph.domain.fold import EntryState, ThreadState
from threadgraph.domain.records import Line, Record
from threadgraph.domain.sources import UPDATED, Reference, SourceEntry, SourceThread
from threadgraph.storage.sync.thread_plan import ThreadView
from threadgraph.text import addresses
from threadgraph.values import ids, limits, times

_IMPORT = "import"
REMOVAL_PREFIX = "removed-"
"""Starts the id of a note that supersedes the entries which their source no longer has."""


def imported(state: ThreadState, *, first: bool = False) -> list[SourceEntry]:
    """A thread's entries as the last import left them, or the first, whatever was edited here."""
    return [
        SourceEntry(
            entry_id=each.entry_id,
            instant=each.record.time,
            agent=each.record.line["agent"],
            **_text(each, [] if first else each.events),
        )
        for each in state.entries
        if _is_imported(each)
    ]


def stated(state: ThreadState) -> Line:
    """The title, status and other values that imports have given a thread."""
    events = (each for each in _by_import(state.events) if each.kind == records.STATE)
    return {name: value for each in events for name, value in each.line["set"].items()}


def updated(found: Iterable[Record]) -> int:
    """The time of the newest copy of the source that any of these records came from."""
    ours = (r for r in found if r.line.get("source") == _IMPORT or r.line.get("source_kind"))
    return max((times.parse(str(r.line.get(UPDATED))) or r.time for r in ours), default=0)


@dataclass(frozen=True)
class Copy:
    """The change that brings a thread of the mirror up to date with its source."""

    source: SourceThread
    read_with: Container[str] = ()
    """The node ids of this import's documents. Only a link to one of those can be taken back."""

    def records(self, thread: ThreadView) -> list[Record]:
        source, state = self.source, thread.local_state
        wanted = [e for e in source.entries if e.entry_id not in thread.forgotten.entry_ids]
        writer = _Writer(source, thread.state.topic, state)
        new = list(writer.state_events(thread.forgotten.thread_until or 0)) if wanted else []
        known = {each.entry_id: each for each in state.entries}
        for index, entry in enumerate(wanted):
            old = known.get(entry.entry_id)
            new += writer.edit(entry, old) if old else [writer.entry(entry, index)]
            new += writer.links(entry, old, self.read_with)
        return list({each.id: each for each in [*new, *writer.removals()]}.values())


class _Writer:
    """Makes one thread's new records. An older copy of the source changes nothing that is there."""

    def __init__(self, source: SourceThread, topic: str, state: ThreadState) -> None:
        self._source, self._topic, self._state = source, topic, state
        self._as_of = source.as_of or times.now()
        events = [*state.events, *(event for each in state.entries for event in each.events)]
        self._after = max((each.instant for each in _by_import(events)), default=0) + 1

    def state_events(self, forgotten_until: int) -> Iterator[Record]:
        """Sets only what differs from the last import, so that a change made here stands."""
        source, before = self._source, stated(self._state)
        given = {"title": source.title, "status": source.status, "source_id": source.source_id}
        if source.title or not before:
            given |= {"source_kind": source.kind, "source_ref": source.ref}
        given |= {} if self._state.exists else {"ball": sources.NO_BALL}
        values = {k: v for k, v in given.items() if v is not None and before.get(k) != v}
        if values and self._as_of >= updated(self._state.events):
            first_at = source.status_at or min(each.instant for each in source.entries)
            instant = (
                max(self._as_of, self._after) if before else max(first_at, forgotten_until + 1)
            )
            name = ids.digest(source.key, values, instant)
            yield self._event(name, records.STATE, instant, set=values, **_dated(source.as_of))

    def entry(self, entry: SourceEntry, index: int) -> Record:
        source = self._source
        fields = {name: getattr(entry, name) for name in records.EDITABLE} | entry.fields
        fields |= {"source_kind": source.kind, "source_ref": source.ref, "file_refs": entry.files}
        fields |= _dated(source.as_of) if source.file else {}
        timestamp = times.to_text(entry.instant)
        return records.make_entry(entry.entry_id, self._topic, index, timestamp, **fields)

    def edit(self, entry: SourceEntry, old: EntryState) -> list[Record]:
        last = _text(old, old.events)
        as_of = times.parse(entry.fields.get(UPDATED, "")) or self._as_of
        # An export may come without bodies.
        values = {"title": entry.title or last["title"], "body": entry.body or last["body"]}
        # A transcript only grows, so a shorter one is an older copy.
        is_cut_short = self._source.kind == sources.CONVERSATION and any(
            addresses.masked(line["body"]).startswith(addresses.masked(entry.body))
            for _, line in old.versions()
        )
        is_older = as_of < updated([old.record, *(edit for edit, _ in old.edits)])
        if is_cut_short or is_older or values in (last, addresses.masked_in(last)):
            return []
        instant = max(as_of, self._after, old.record.instant + 1)
        fields = {"entry_id": entry.entry_id, "set": values, **_dated(as_of)}
        name = ids.digest(entry.entry_id, values, instant)
        return [self._event(name, records.EDIT, instant, **fields)]

    def links(
        self, entry: SourceEntry, old: EntryState | None, read_with: Container[str]
    ) -> Iterator[Record]:
        last, wanted = _links(old) if old else {}, {each[:2]: each for each in entry.links}
        for key, link in wanted.items():
            if key not in last:
                yield self._link(records.LINK, entry.entry_id, link, entry.instant + 1)
        for key, event in last.items():
            if event.kind == records.UNLINK and key in wanted:
                yield from self._change(event, records.LINK)
            elif event.kind == records.LINK and key not in wanted and key[1] in read_with:
                yield from self._change(event, records.UNLINK)

    def removals(self) -> Iterator[Record]:
        """A note supersedes what the source no longer has, until it has it again."""
        source, state = self._source, self._state
        present = {f"entry:{each.entry_id}" for each in source.entries}
        notes = (each for each in state.entries if each.entry_id.startswith(REMOVAL_PREFIX))
        links = [event for each in notes for event in _links(each).values()]
        removed = {e.line["target"] for e in links if e.kind == records.LINK}
        for event in links:
            if event.kind == records.LINK and event.line["target"] in present:
                yield from self._change(event, records.UNLINK)
        returned = {e.line["target"]: e for e in links}
        # Of a pull request, an export may have only the plain comments.
        prefix = sources.COMMENT_PREFIX if source.kind == sources.PULL else ""
        listed = (e for e in state.entries if _is_imported(e) and e.entry_id.startswith(prefix))
        gone = list[Record]()
        for entry in listed if source.is_whole else ():
            record = entry.record
            if record.id not in present and record.id not in removed:
                newest = updated([record, *entry.events, returned.get(record.id, record)])
                gone += [record] if self._as_of >= newest else []
        if gone:
            instant = max(self._as_of, self._after, state.last_instant + 1)
            note = SourceEntry(
                entry_id=f"{REMOVAL_PREFIX}{ids.digest([e.id for e in gone], instant)[:16]}",
                instant=instant,
                agent="Threadgraph",
                role=sources.BOT,
                title=f"Removed from {source.ref}"[: limits.TITLE_CHARACTERS],
                body=f"An import found {len(gone)} of the entries above missing from their source.",
            )
            yield self.entry(note, state.next_index)
            for each in gone:
                link = Reference(mentions.SUPERSEDES, each.id, "no longer in the source")
                yield self._link(records.LINK, note.entry_id, link, instant + 1, self._as_of)

    def _change(self, link: Record, kind: str) -> Iterator[Record]:
        """Takes a link back, or makes it again."""
        if self._as_of >= (times.parse(str(link.line.get(UPDATED))) or 0):
            same = Reference(*(link.line[name] for name in Reference._fields))
            instant = max(self._as_of, self._after)
            yield self._link(kind, link.line["entry_id"], same, instant, self._as_of)

    def _link(
        self, kind: str, entry_id: str, link: Reference, instant: int, as_of: int | None = None
    ) -> Record:
        name = ids.digest(entry_id, *link, *([kind, instant] if as_of else []))
        fields = link._asdict() | {"entry_id": entry_id} | _dated(as_of)
        return self._event(name, kind, instant, **fields)

    def _event(self, name: str, kind: str, instant: int, **fields: object) -> Record:
        return records.make_event(name, kind, self._topic, instant, source=_IMPORT, **fields)


def _is_imported(entry: EntryState) -> bool:
    return bool(entry.fields.get("source_kind")) and not entry.entry_id.startswith(REMOVAL_PREFIX)


def _by_import(events: Iterable[Record]) -> list[Record]:
    return [each for each in events if each.line.get("source") == _IMPORT]


def _dated(as_of: int | None) -> Line:
    return {UPDATED: times.to_text(as_of)} if as_of else {}


def _text(entry: EntryState, events: Iterable[Record]) -> Line:
    """An entry's title and body after the imports among these events."""
    edits = [each.line["set"] for each in _by_import(events) if each.kind == records.EDIT]
    line = entry.record.line | (edits[-1] if edits else {})
    return {"title": line["title"], "body": line["body"]}


def _links(entry: EntryState) -> dict[tuple[str, str], Record]:
    """The last link or unlink that an import made for each relation and target."""
    events = (e for e in _by_import(entry.events) if e.kind in (records.LINK, records.UNLINK))
    return {(each.line["relation"], each.line["target"]): each for each in events}
