"""The difference between two states of a thread, as the parameters of one atomic query."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, get_args, get_origin

from threadgraph.decision_rules import decisions, mentions
from threadgraph.domain import fold, records, routes, sources
from threadgraph.domain.fold import EntryState, ThreadState
from threadgraph.domain.records import Record
from threadgraph.domain.routes import Routes
from threadgraph.domain.sources import Reference
from threadgraph.domain.tombstones import Forgotten
from threadgraph.domain.union import Log
from threadgraph.results.nodes import OPTIONAL_FIELDS
from threadgraph.storage.falkordb import labels, logs
from threadgraph.storage.falkordb.logs import StoredLog, ThreadCommit
from threadgraph.text import citations
from threadgraph.values import ids, times
from threadgraph.values.topics import entry_key, topic_key

Row = dict[str, Any]

_LISTS = (
    *("thread", "retired", "created", "updated", "deleted", "events", "dropped_events"),
    *("detached", "attached", "hidden", "gone"),
    *("unchain", "chain", "to_threads", "to_entries", "supersedes", "amends", "cites"),
    *("may_replace", "tasks", "pending", *labels.LISTS),
)
_COPIED = ("id", "type", "entry_id", "timestamp", *records.EDITABLE)
_NO_VECTORS = {"vectors": None, "vector_model": None}


@dataclass(frozen=True, kw_only=True)
class WriteContext:
    """Where a change comes from, and what it leaves to do."""

    origin: str
    unmirrored_for: str | None = None
    """The checkout that is about to write the change to its mirror."""
    routes: Routes
    fresh_ids: Collection[str] = ()
    """The ids that were made for this change. Nothing can be waiting to refer to them."""


def plan_change(
    stored: StoredLog,
    log: Log,
    after: ThreadState,
    context: WriteContext,
    unmerged: frozenset[str] = frozenset(),
) -> ThreadCommit:
    """Plan any change. `log` has every record, and `after` folds those not in `unmerged`."""
    return ThreadCommit(_Planner(stored, stored.state(), log, after, context, unmerged).parameters)


def plan_append(
    revision: int, before: ThreadState, after: ThreadState, context: WriteContext
) -> ThreadCommit:
    """Plan an append without the earlier records. `fold.appended` made `after` of `before`."""
    stored, log = StoredLog(before.topic, revision), {r.id: r for r in after.shown}
    return ThreadCommit(_Planner(stored, before, log, after, context, frozenset()).parameters)


def plan_relinking(part: StoredLog, known: Routes) -> ThreadCommit:
    """Make the edges of some entries again, as a target of theirs has come or gone."""
    change = _no_change(part, part.topic)
    for entry in part.state().entries:
        row = _plan_edges(change, entry, known)
        key = entry_key(change["key"], entry.entry_id)
        change["rewired"].append(key)
        change["updated"].append({"key": key} | row)
    return ThreadCommit(change)


def _no_change(stored: StoredLog, topic: str) -> Row:
    named = {"key": topic_key(topic), "topic": topic, "expected": stored.revision}
    unchanged = {"unmerged": None, "reroutes": False}
    return {name: [] for name in _LISTS} | named | unchanged


def _plan_edges(change: Row, entry: EntryState, known: Routes, *, is_unmerged: bool = False) -> Row:
    """Add the edges that start at the entry. Return the properties that follow from its words."""
    key = entry_key(change["key"], entry.entry_id)
    references = [] if is_unmerged else mentions.references_of(entry, change["key"])
    offered = () if is_unmerged else _typed(entry.fields.get(mentions.MAY_REPLACE), str) or ()
    references += [
        Reference(mentions.MAY_REPLACE, f"entry:{e}", "") for e in offered if ids.is_usable(e)
    ]
    for relation, target, mention in references:
        kind, _, name = target.partition(":")
        edges, link = "to_threads" if kind == "thread" else "to_entries", [key, name, mention]
        if kind == "thread" and (renamed := known.key(name)) != name:
            link = [key, renamed, mention, target]
        if link[1] != change["key"] or kind != "thread":
            change[edges if relation == mentions.REFERENCES else relation].append(link)
    paths = citations.cited_files(f"{entry.title}\n{entry.body}")
    if entry.fields.get("source_kind"):
        paths += _typed(entry.fields.get("file_refs"), str) or []
    change["cites"] += [[key, path] for path in dict.fromkeys(paths) if path.strip()]
    said = [] if is_unmerged else mentions.indirect_statements(entry)
    source, given = entry.fields.get("source_kind"), entry.fields.get("facts")
    decided = decisions.stated_by(entry.fields["entry_type"], entry.title, entry.body, source)
    author, is_bot = entry.fields["agent"], entry.fields["role"] == sources.BOT
    labels.add(change, key, source, [author], decides=decided is not None, is_by_a_bot=is_bot)
    return {
        "mentions": list(dict.fromkeys(reference.target for reference in references)) or None,
        "statements": records.encode(said) if said else None,
        "states": bool(said) or None,
        "decides": decided is not None or None,
        "given_facts": records.encode(given) if given else None,
    }


class _Planner:
    def __init__(
        self,
        stored: StoredLog,
        before: ThreadState,
        log: Log,
        after: ThreadState,
        context: WriteContext,
        unmerged: frozenset[str],
    ) -> None:
        self._stored, self._context, self._unmerged = stored, context, unmerged
        self._before, self._after = before, after
        self._key = topic_key(after.topic)
        self._arrived: list[str] = []
        self.parameters = _no_change(stored, after.topic)
        self.parameters["pending"] = [context.unmirrored_for] if context.unmirrored_for else []
        if unmerged != stored.unmerged:
            self.parameters["unmerged"] = sorted(unmerged)
        forgotten = self._newly_forgotten(log)
        whole = fold.fold(after.topic, log.values()) if unmerged else after
        self._plan_thread(whole, has_lost_text=bool(forgotten or unmerged - stored.unmerged))
        self._plan_entries(whole)
        self._plan_events(log)
        self._plan_chain()
        self._plan_rerouting(log, has_forgotten=bool(forgotten))
        if self._arrived or forgotten:
            rows = self.parameters["created"] + self.parameters["updated"]
            has_given = any(row.get("given_facts") for row in rows)
            task = {"arrived": self._arrived, "forgotten": forgotten, "has_given": has_given}
            self.parameters["tasks"] = [task]

    def _plan_rerouting(self, log: Log, *, has_forgotten: bool) -> None:
        stored, change, known = self._stored, self.parameters, self._context.routes
        is_routed = self._key in known.names
        before, after = (
            {r.id: (r, r.id in away) for r in routes.bearing_on_routes(held, is_routed=is_routed)}
            for held, away in (
                (stored.log.values(), stored.unmerged),
                (log.values(), self._unmerged),
            )
        )
        # A writer may not have heard of a rename yet.
        is_misplaced = self._context.unmirrored_for and known.key(self._key) != self._key
        change["reroutes"] = before != after or bool(is_misplaced and self._after.exists)
        if not has_forgotten:
            change["gone"] = change["deleted"] + (change["retired"] if self._before.exists else [])
            self._arrived += [f"entry:{key.rpartition('/')[2]}" for key in change["deleted"]]

    def _newly_forgotten(self, log: Log) -> list[str]:
        new = Forgotten(record for key, record in log.items() if key not in self._stored.log)
        threads = [] if new.thread_until is None else [f"thread:{self._key}"]
        return [f"entry:{entry_id}" for entry_id in sorted(new.entry_ids)] + threads

    def _plan_thread(self, whole: ThreadState, *, has_lost_text: bool) -> None:
        """Plan the thread's node. Another branch's thread keeps one, which finds its entries."""
        state, is_hidden = (self._after, False) if self._after.exists else (whole, True)
        if not state.exists:
            self.parameters["retired"] = [self._key]
            return
        row = {
            "id": f"thread:{state.topic}",
            "type": "thread",
            "topic": state.topic,
            "title": state.title,
            "status": state.status,
            "ball": state.ball,
            "created": state.created,
            "last_updated": state.last_updated,
            "instant": times.parse(state.last_updated) or 0,
            "entry_count": self._after.entry_count,
            "last_agent": state.last_agent,
            "tags": state.tags,
            "archived": state.is_archived or None,
            "unmerged": is_hidden or None,
            "digest": state.digest,
        }
        row |= {
            name: _single(state.values.get(name), str) for name in ("source_kind", "source_ref")
        }
        if "status" in state.set_by:
            row["status_by"] = state.status_entry
        summary = state.summary()
        if summary != self._before.summary() or has_lost_text or not self._before.exists:
            line = summary.line if summary else {"summary": "", "model": "", "of": ""}
            row.update(summary=line["summary"], summary_by=line["model"], summary_of=line["of"])
        self.parameters["thread"] = [row]
        self.parameters["hidden"] = [self._key] if is_hidden else []
        if self._before.exists != self._after.exists:
            self._arrived.append(f"thread:{self._key}")

    def _plan_entries(self, whole: ThreadState) -> None:
        stored = self._stored
        was_whole = fold.fold(stored.topic, stored.log.values() if stored.unmerged else ())
        known = {e.entry_id: e for e in self._before.entries + _apart(was_whole, stored.unmerged)}
        is_renamed = self._before.topic != self._after.topic
        for entry in self._after.entries + _apart(whole, self._unmerged):
            old = known.pop(entry.entry_id, None)
            key = entry_key(self._key, entry.entry_id)
            is_unmerged = entry.record.id in self._unmerged
            has_moved = is_unmerged != (entry.record.id in stored.unmerged)
            if has_moved:
                self.parameters["detached" if is_unmerged else "attached"].append(key)
            if old is None:
                home = stored.origins.get(entry.record.id, self._context.origin)
                row = self._entry_row(entry) | _summary_row(entry) | {"home": home}
                self.parameters["created"].append({k: v for k, v in row.items() if v is not None})
                leaves_work = row["states"] or row["given_facts"]
                if leaves_work or entry.record.id not in self._context.fresh_ids:
                    self._arrived.append(entry.record.id)
                continue
            is_reworded = (old.title, old.body) != (entry.title, entry.body)
            if is_reworded or has_moved or old.time != entry.time:
                self._arrived.append(entry.record.id)
            if has_moved or (old.record, old.events) != (entry.record, entry.events):
                row = self._entry_row(entry) | (_NO_VECTORS if is_reworded else {})
                if is_reworded or old.summary() != entry.summary():
                    row |= _summary_row(entry)
                self.parameters["updated"].append(row)
                self.parameters["rewired"].append(key)
            elif old.position != entry.position or is_renamed:
                place = {"key": key, "index": entry.position, "thread_topic": self._after.topic}
                self.parameters["updated"].append(place)
        self.parameters["deleted"] = [entry_key(self._key, entry_id) for entry_id in known]

    def _entry_row(self, entry: EntryState) -> Row:
        """The properties of an entry's node. This also plans the edges that start at it."""
        key, fields = entry_key(self._key, entry.entry_id), entry.fields
        is_unmerged = entry.record.id in self._unmerged
        row = {name: fields[name] for name in _COPIED}
        for name, (convert, item_type) in _CONVERSIONS.items():
            row[name] = convert(fields[name], item_type) if name in fields else None
        return row | {
            "key": key,
            "thread_key": self._key,
            "thread_topic": self._after.topic,
            "index": entry.position,
            "instant": entry.time,
            "unmerged": is_unmerged or None,
            "tags": fold.tags_of(entry.events) or None,
            "digest": entry.digest,
            **_plan_edges(self.parameters, entry, self._context.routes, is_unmerged=is_unmerged),
            "record": logs.packed(entry.record, entry.body),
        }

    def _plan_events(self, log: Log) -> None:
        known = self._stored.log
        self.parameters["dropped_events"] = [e.id for e in _events(known) if log.get(e.id) != e]
        self.parameters["events"] = [
            {
                "id": event.id,
                "kind": event.kind,
                "thread_key": self._key,
                "timestamp": event.line["timestamp"],
                "record": records.encode(event.line),
                "home": self._stored.origins.get(event.id, self._context.origin),
            }
            for event in _events(log)
            if known.get(event.id) != event
        ]

    def _plan_chain(self) -> None:
        before, after = (set(pairwise(state.entry_ids)) for state in (self._before, self._after))
        for name, pairs in (("unchain", before - after), ("chain", after - before)):
            self.parameters[name] = [
                [entry_key(self._key, e) for e in pair] for pair in sorted(pairs)
            ]


def _apart(whole: ThreadState, unmerged: frozenset[str]) -> list[EntryState]:
    """The unmerged entries, each with the index that it has on its own branch."""
    found = (entry for entry in whole.entries if entry.record.id in unmerged)
    return [replace(entry, position=entry.fields["index"]) for entry in found]


def _summary_row(entry: EntryState) -> Row:
    summary, model = entry.summary()
    return {"summary": summary, "summary_by": model if summary else None}


def _events(log: Log) -> Iterable[Record]:
    return (record for record in log.values() if record.kind != records.ENTRY)


def _typed(values: object, kind: type) -> list[Any] | None:
    """Another tool's list, cut down to what the engine can store. The line keeps all of it."""
    items = values if isinstance(values, list) else []
    typed = (item for item in items if type(item) is kind)
    return [item for item in typed if not isinstance(item, int) or abs(item) < 2**53] or None


def _single(value: object, kind: type) -> Any:
    return (_typed([value], kind) or [None])[0]


_CONVERSIONS = {
    name: (_typed if get_origin(kind) is list else _single, get_args(kind)[0])
    for name, kind in OPTIONAL_FIELDS.items()
}
