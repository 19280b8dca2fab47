"""Planning what a thread's files add to the graph. Pure: nothing here reads or writes."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field
from typing import Any

from threadgraph.decision_rules import mentions
from threadgraph.decision_rules.mentions import Edge
from threadgraph.domain import fold, lines, records, union
from threadgraph.domain.fold import STATE_FIELDS, EntryState, ThreadState
from threadgraph.domain.records import Line, Record
from threadgraph.domain.tombstones import Forgotten, without_forgotten
from threadgraph.domain.union import Displaced, Log
from threadgraph.storage.falkordb.logs import StoredLog
from threadgraph.storage.mirror.meta import DERIVED_KEYS, Meta
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.values import ids, times, topics

FROM_META, FROM_MARKDOWN, FROM_EDGES = "meta.json", "markdown", "edges.jsonl"
_CLASH = "two edits of {} changed the same lines. The later stands; the entry's history has both"


@dataclass
class Ingest:
    """The union of the graph's records and the files', as it grows."""

    topic: str
    log: Log
    """The records that count in this checkout."""
    now: int
    forgetting: Callable[[list[Record]], Forgotten] = Forgotten
    """Gives what the tombstones among some records rule out."""
    elsewhere: Log = field(default_factory=dict)
    """The records of other branches and checkouts."""
    parked: Log = field(default_factory=dict)
    """The records of this thread's log that another thread shows."""
    parked_elsewhere: set[str] = field(default_factory=set)
    """The ids of the parked records that are other checkouts', in a shared graph."""
    projected: set[str] = field(default_factory=set)
    """The ids in the JSONL projections, from which the markdown was rendered."""
    forgotten: Forgotten = field(default_factory=lambda: Forgotten(()))
    here: set[str] = field(default_factory=set)
    """The records that this checkout's files hold, in any form."""
    typed: list[Record] = field(default_factory=list)
    """The new records that were made from its markdown."""
    ids_of_others: set[str] = field(default_factory=set)
    forgotten_ids: set[str] = field(default_factory=set)
    """The ids of forgotten entries in any thread, whose markdown may have been pasted here."""
    quarantined: list[Quarantined] = field(default_factory=list)
    """What would be lost by rewriting a file."""
    displaced: list[Quarantined] = field(default_factory=list)
    """What would be lost by merging two copies of a record."""
    doubtful: list[tuple[str, str, int, list[str]]] = field(default_factory=list)
    """Runs of markdown that may be in no record: the file, the reason, the start, the lines."""
    _state: ThreadState | None = None

    @property
    def state(self) -> ThreadState:
        if self._state is None:
            self._state = fold.fold(self.topic, self.log.values())
        return self._state

    @property
    def last_instant(self) -> int:
        """The last instant on any branch, so that a later write still stands after a merge."""
        return max([self.state.last_instant, *(each.instant for each in self.elsewhere.values())])

    @property
    def next_instant(self) -> int:
        return max(self.now, self.last_instant + 1)

    def move_away(self, record_ids: set[str]) -> None:
        if leaving := record_ids & self.log.keys():
            self.elsewhere |= {key: self.log.pop(key) for key in leaving}
            self._state = None

    def remove(self, record_ids: Set[str]) -> None:
        self.log = {key: each for key, each in self.log.items() if key not in record_ids}
        self.elsewhere = {key: r for key, r in self.elsewhere.items() if key not in record_ids}
        self._state = None

    def add(self, arrivals: Iterable[Record]) -> None:
        """Add records from a projection or a caller. One that is already known stays as it is."""
        for record in arrivals:
            if not self.forgotten.covers(record):
                self.log.setdefault(record.id, self.elsewhere.pop(record.id, record))
                self.here.add(record.id)
                self._state = None

    def adopt(self, other: "Ingest") -> None:
        """Become another ingest's union, which began with this one's records."""
        self.log, self._state = other.log, None
        self.elsewhere = {key: each for key, each in self.elsewhere.items() if key not in self.log}
        self.drop_forgotten()
        self.here |= other.here
        self.displaced += other.displaced

    def add_tombstones(self, tombstones: Iterable[Record]) -> None:
        self.add(tombstones)
        self.drop_forgotten()

    def drop_forgotten(self) -> None:
        """A tombstone from any branch counts: the text must go."""
        everything = [*self.log.values(), *self.elsewhere.values()]
        if forgotten := self.forgetting(everything):
            forgotten.learn(everything)
        self.forgotten, self.log = forgotten, without_forgotten(self.log, forgotten)
        self.elsewhere = without_forgotten(self.elsewhere, forgotten)
        self.parked, self._state = without_forgotten(self.parked, forgotten), None

    def add_event(
        self, event_id: str, kind: str, instant: int, *, at: int | None = None, **fields: Any
    ) -> None:
        """`at` is its true time, if it may have to sort later than that."""
        event = records.make_event(event_id, kind, self.state.topic, instant, **fields)
        self.add([event if at is None else event.written_at(at)])

    def take_state(self, values: Line, instant: int, source: str) -> Line:
        """Take the values that another tool set later than we did. Returns those left over."""
        state = self.state
        newer = {
            key: value for key, value in values.items() if _is_news(state, key, value, instant)
        }
        if newer:
            earlier = (state.set_by[key].instant + 1 for key in newer if key in state.set_by)
            event_id = ids.digest(topics.topic_key(self.topic), instant, newer)
            self.add_event(
                event_id,
                records.STATE,
                max([instant, *earlier]),
                at=instant,
                set=newer,
                source=source,
            )
        return {key: value for key, value in values.items() if not was_ever(self.state, key, value)}


def take_records(
    stored: StoredLog,
    snapshot: Snapshot,
    now: int,
    away: Set[str],
    forgetting: Callable[[list[Record]], Forgotten] = Forgotten,
) -> Ingest:
    known, on_disk = stored.log, snapshot.all_records
    log, paths = dict(known), {record.id: path for path, record in on_disk}
    displaced = union.unite(log, (record for _, record in on_disk))
    for stale in snapshot.leftovers.entries:
        log[stale.id] = union.fill_blanks(log[stale.id], stale) if stale.id in log else stale
    ingest = Ingest(stored.topic, log, now, forgetting)
    ingest.projected = {record.id for _, record in snapshot.records}
    # A stale projection is read beside the records that it was made from. They leave afterwards.
    ingest.move_away({*away} - ingest.projected)
    ingest.drop_forgotten()
    ingest.here = {*paths, *(record.id for record in snapshot.leftovers.entries)}
    ingest.ids_of_others = snapshot.ids_of_others
    ingest.forgotten_ids = ingest.forgotten.entry_ids | Forgotten(snapshot.all_tombstones).entry_ids
    ingest.quarantined = list(snapshot.quarantined)
    # A segment keeps its losing copy for good, so that is news only once.
    logged = [r for held in snapshot.segments.records.values() for r in held] if displaced else []
    ingest.displaced = [
        describe_displaced(paths[lost.record.id], lost)
        for lost in displaced
        if not ingest.forgotten.covers(lost.record)
        and not (lost.record in logged and known.get(lost.record.id) == log.get(lost.record.id))
    ]
    return ingest


def note_clashes(ingest: Ingest, known: Log, path: str) -> None:
    """Report new edits that changed the same lines. The entry's history keeps both."""
    if any(record.kind == records.EDIT and key not in known for key, record in ingest.log.items()):
        before = {e.entry_id: e.clashes for e in fold.fold(ingest.topic, known.values()).entries}
        ingest.displaced += [
            Quarantined(path, 1, _CLASH.format(entry.entry_id))
            for entry in ingest.state.entries
            if entry.clashes > before.get(entry.entry_id, entry.clashes)
        ]


def describe_displaced(path: str, lost: Displaced) -> Quarantined:
    reason = f"two copies of {lost.record.id} differ in {lost.field}, and the longer was taken"
    return Quarantined(path, 1, reason, records.encode(lost.record.line).encode() + b"\n")


def take_meta(ingest: Ingest, meta: Meta) -> None:
    state = ingest.state
    stated = _stated_values(meta)
    values = {key: value for key, value in stated.items() if _is_anothers(meta, key, state)}
    if not state.set_by and not ingest.forgotten:
        # With the events gone, our own projection is all that is left of them.
        ours = {key: stated[key] for key in STATE_FIELDS if key in stated}
        values |= {k: v for k, v in ours.items() if v != state.values[k] or not state.exists}
    timestamp = lines.standard_timestamp(meta.values.get("last_updated"))
    instant = times.parse(timestamp) if timestamp else None
    if instant is None:
        instant = state.shown[0].instant if state.shown else 0
    summary = values.pop("summary", None)
    left_over = ingest.take_state(values, instant, FROM_META)
    if (
        isinstance(summary, str)
        and not ingest.forgotten
        and not _take_summary(ingest, summary, instant)
    ):
        left_over["summary"] = summary
    if left_over and not ingest.forgotten:
        reason = f"its {', '.join(left_over)} is no newer than the thread's, so it was not taken"
        ingest.quarantined.append(
            Quarantined(meta.path, 1, reason, records.encode(left_over).encode())
        )


def take_edges(ingest: Ingest, stated: Iterable[tuple[str, Edge]]) -> None:
    """An edge that no version of its entry explains was stated by someone, and becomes a link."""
    entries = {entry.record.id: entry for entry in ingest.state.entries}
    key = topics.topic_key(ingest.topic)
    for path, edge in stated:
        entry, target = entries.get(edge.source), mentions.node_target(edge.target)
        if edge.source.removeprefix("entry:") in ingest.forgotten.entry_ids:
            continue
        if entry is None or target is None or edge.type not in mentions.RELATIONS:
            data = records.encode(edge._asdict()).encode() + b"\n"
            reason = f"the {edge.type} edge from {edge.source} fits no entry or relation here"
            ingest.quarantined.append(Quarantined(path, 1, reason, data))
        elif target not in (f"thread:{key}", edge.source) and not _explains(
            entry, edge.type, target
        ):
            fields: Line = {"relation": edge.type, "target": edge.target, "mention": edge.mention}
            ingest.add_event(
                ids.digest(edge.source, edge.type, target),
                records.LINK,
                entry.record.instant + 1,
                entry_id=entry.entry_id,
                source=FROM_EDGES,
                **fields,
            )


def was_ever(state: ThreadState, key: str, value: Any, *, since: int | None = None) -> bool:
    return (since is None and state.values.get(key) == value) or any(
        event.line["set"].get(key) == value and (since is None or event.time >= since)
        for event in state.events
        if event.kind == records.STATE
    )


def _is_news(state: ThreadState, key: str, value: Any, instant: int) -> bool:
    if key not in state.set_by:
        return True
    if state.values[key] == value or was_ever(state, key, value, since=instant):
        return False
    # A file that has no clock of its own can change and keep its time. Our own events win a tie.
    last = state.set_by[key]
    return instant > last.time or (
        last.line.get("source") == FROM_MARKDOWN and instant == last.time
    )


def _is_anothers(meta: Meta, key: str, state: ThreadState) -> bool:
    """Whether another tool set this value. It keeps our stamps, even if it changes one back."""
    was_changed = key in state.set_by and state.set_by[key].line.get("source") == FROM_META
    return not meta.is_ours(key) or (was_changed and not meta.is_ours("last_updated"))


def _stated_values(meta: Meta) -> Line:
    blank = {key for key in (*STATE_FIELDS, "created", "summary") if not meta.values.get(key)}
    values = {key: value for key, value in meta.values.items() if key not in DERIVED_KEYS | blank}
    values |= {key: str(values[key]) for key in (*STATE_FIELDS, "summary") if key in values}
    if "status" in values:
        values["status"] = values["status"].strip().upper()
    return values


def _take_summary(ingest: Ingest, summary: str, instant: int) -> bool:
    state = ingest.state
    known = [event for event in state.events if event.kind == records.SUMMARY]
    if any(event.line["summary"] == summary for event in known):
        return True
    if known and instant < known[-1].instant:
        return False
    fields: Line = {"summary": summary, "of": state.digest, "model": "", "tombstones": 0}
    instant = max([instant, *(event.instant + 1 for event in known)])
    ingest.add_event(
        ids.digest(summary, state.digest), records.SUMMARY, instant, source=FROM_META, **fields
    )
    return True


def _explains(entry: EntryState, relation: str, target: str) -> bool:
    texts = (line[name] for _, line in reversed(entry.versions()) for name in ("body", "title"))
    wanted = (relation, target)
    return any(reference[:2] == wanted for reference in mentions.linked(entry)) or any(
        # The first release made edges of links in code, and they must not become lasting ones.
        reference[:2] == wanted
        for text in texts
        for reference in mentions.references_in(text, in_code_too=True)
    )
