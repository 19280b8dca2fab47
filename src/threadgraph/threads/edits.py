"""What each write adds to a thread, by Watercooler's rules for the ball. No I/O."""

from dataclasses import dataclass, field, replace

from threadgraph.decision_rules import mentions
from threadgraph.domain import fold, records, tombstones
from threadgraph.domain.agents import Roster, same_agent
from threadgraph.domain.records import Line, Record
from threadgraph.errors import InputError
from threadgraph.storage.sync.thread_plan import ThreadView
from threadgraph.text import citations
from threadgraph.values import ids, limits, times, topics


class NoThreadError(Exception):
    """The change needs a thread that exists."""


@dataclass(frozen=True)
class NewThread:
    """Start a thread. One that exists is left as it is."""

    values: Line

    def records(self, thread: ThreadView) -> list[Record]:
        if thread.local_state.exists:
            return []
        return _state_event(thread, {} if thread.state.exists else self.values)


@dataclass(frozen=True)
class NewState:
    values: Line

    def records(self, thread: ThreadView) -> list[Record]:
        if not thread.state.exists:
            raise NoThreadError
        return _state_event(thread, self.values)


@dataclass(frozen=True, kw_only=True)
class NewEntry:
    """Add an entry. If the thread already has its id, this is a repeat and adds nothing."""

    entry_id: str
    is_fresh: bool
    """Whether we made the id just now. Otherwise the caller chose it."""
    fields: Line
    """Its agent, role, type, title and body, and any optional fields."""
    values: Line = field(default_factory=dict)
    """The thread's new status and ball."""
    instant: int | None = None
    """When it was written, if not now. Its status and ball count from then too."""
    links: tuple[tuple[str, str], ...] = ()
    """Each is a relation and a node id."""
    may_create: bool = True
    typed_topic: str = ""
    """A new thread takes it as its title, if the topic loses a symbol of it, as of C++."""
    compared: tuple[str, ...] = ("title", "body")
    """The fields that a repeat must share with the first entry."""

    def records(self, thread: ThreadView) -> list[Record]:
        state = thread.state
        if self.entry_id in thread.forgotten.entry_ids:
            raise InputError(
                f"The entry {self.entry_id} was forgotten, so its id cannot be used again."
            )
        if earlier := thread.whole_state.entry(self.entry_id):
            if any(earlier.record.line[name] != self.fields[name] for name in self.compared):
                raise InputError(
                    f"The id {self.entry_id} belongs to an entry with other text. Use a new id."
                )
            if thread.local_state.entry(self.entry_id):
                return []
            # Another branch or checkout has it, and an acknowledged write must be in this one.
            values = {} if state.entry(self.entry_id) else self.values
            return [*_state_event(thread, values), earlier.record]
        if not (self.may_create or state.exists):
            raise NoThreadError
        if self.instant is not None:
            thread = thread._replace(instant=self.instant)
        revived = {fold.ARCHIVED: False} if state.is_archived else {}
        is_titled = not state.exists and topics.lost_symbols(self.typed_topic)
        title = {"title": " ".join(self.typed_topic.split())[:200]} if is_titled else {}
        ball = {} if state.exists else {"ball": self.fields["agent"]}
        events = _state_event(
            thread, title | ball | self.values | revived, agent=self.fields["agent"]
        )
        fields = self.fields | citations.watercooler_refs(self.fields["body"])
        timestamp = times.to_text(thread.instant + (len(events) if self.instant is None else 0))
        entry = records.make_entry(
            self.entry_id, state.topic, state.next_index, timestamp, **fields
        )
        after = thread._replace(instant=entry.instant + 1)
        links = [
            _event(after, records.LINK, entry_id=self.entry_id, relation=relation, target=target)
            for relation, target in self.links
        ]
        return [*events, entry, *links]


@dataclass(frozen=True, kw_only=True)
class Handoff:
    """An entry whose words, and whose new ball, may depend on who has the ball now."""

    entry: NewEntry
    to: str | None
    roster: Roster

    def records(self, thread: ThreadView) -> list[Record]:
        ball = self.roster.name(self.to) if self.to else self._next_holder(thread)
        note = "" if limits.is_blank(self.entry.fields["body"]) else self.entry.fields["body"]
        words = {
            "title": limits.check_short("title", f"Handoff to {ball}"),
            "body": note or f"handoff to {ball}",
        }
        return replace(
            self.entry,
            fields=self.entry.fields | words,
            values={"ball": ball},
            compared=tuple(name for name, given in (("title", self.to), ("body", note)) if given),
        ).records(thread)

    def _next_holder(self, thread: ThreadView) -> str:
        """The holder's counterpart, unless that is the writer: then the likeliest other."""
        author, state, counterpart = (
            self.entry.fields["agent"],
            thread.state,
            self.roster.counterpart,
        )
        usual = (self.roster.name(each) for each in (fold.DEFAULT_BALL, "Claude"))
        others = (
            counterpart(state.ball),
            state.ball,
            counterpart(author),
            state.last_agent,
            *usual,
        )
        return next(each for each in others if each and not same_agent(each, author))


@dataclass(frozen=True, kw_only=True)
class NewLink:
    entry_id: str
    relation: str
    target: str
    undo: bool

    def records(self, thread: ThreadView) -> list[Record]:
        entry = thread.state.entry(self.entry_id)
        if entry is None or not self._changes(entry):
            return []
        kind = records.UNLINK if self.undo else records.LINK
        fields = {"entry_id": self.entry_id, "relation": self.relation, "target": self.target}
        return [_event(thread, kind, **fields)]

    def _changes(self, entry: fold.EntryState) -> bool:
        """A link that repeats the text is still a change, as it outlasts an edit."""
        wanted = self.relation, mentions.node_target(self.target)
        if wanted in mentions.unlinked(entry):
            return not self.undo
        if self.undo and all(each[:2] != wanted for each in mentions.references_of(entry, "")):
            raise InputError(
                f"There is no link that says {self.entry_id} {self.relation} {self.target}. "
                "`threadgraph related` shows an entry's links."
            )
        return self.undo or all(each[:2] != wanted for each in mentions.linked(entry))


@dataclass(frozen=True, kw_only=True)
class NewText:
    entry_id: str
    values: Line
    base: str
    """The body that the writer started from. An edit made since is merged with this one."""

    def records(self, thread: ThreadView) -> list[Record]:
        if (entry := thread.state.entry(self.entry_id)) is None:
            raise InputError(f"The entry {self.entry_id} has just left its thread. Try again.")
        known = entry.fields | {"body": self.base}
        values = {name: value for name, value in self.values.items() if known[name] != value}
        base = {"base": ids.digest(self.base)} if "body" in values else {}
        event = _event(thread, records.EDIT, entry_id=self.entry_id, set=values, **base)
        return [event] if values else []


@dataclass(frozen=True, kw_only=True)
class NewRoute:
    """A move of this entry, or with none a rename."""

    entry_id: str | None
    to: str
    after: int
    """The instant of the last rename or move, which this one must outrank."""

    def records(self, thread: ThreadView) -> list[Record]:
        thread, state = thread._replace(instant=max(thread.instant, self.after + 1)), thread.state
        if self.entry_id:
            return [_event(thread, records.MOVE, entry=self.entry_id, to=self.to)]
        is_default = state.title == topics.default_title(state.topic)
        title = {"title": topics.default_title(self.to)} if is_default else {}
        return [*_state_event(thread, title), _event(thread, records.RENAME, to=self.to)]


@dataclass(frozen=True)
class Forget:
    entry_id: str | None
    """The entry to forget, or None for the whole thread."""

    def records(self, thread: ThreadView) -> list[Record]:
        state, salt = thread.whole_state, ids.new_id()
        removed: list[tuple[Line, list[Record]]] = [
            ({"entry_id": entry.entry_id}, [entry.record, *entry.events])
            for entry in state.entries
            if self.entry_id in (None, entry.entry_id)
        ]
        if self.entry_id is None and state.exists:
            removed.append(({}, state.events))
        return [
            _event(thread, records.FORGET, **subject, **tombstones.fields_for(held, salt))
            for subject, held in removed
        ]


def _state_event(thread: ThreadView, values: Line, **fields: str) -> list[Record]:
    if thread.local_state.exists:
        # In a shared graph the files may lack an event that counts, so both must show the value.
        states = (thread.state, thread.local_state)
        values = {k: v for k, v in values.items() if any(s.values.get(k) != v for s in states)}
    else:
        values = {name: thread.state.values[name] for name in fold.STATE_FIELDS} | values
    return [_event(thread, records.STATE, set=values, **fields)] if values else []


def _event(thread: ThreadView, kind: str, **fields: object) -> Record:
    return records.make_event(ids.new_id(), kind, thread.state.topic, thread.instant, **fields)
