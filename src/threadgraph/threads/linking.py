"""`link`, `dismiss`, and finding the decision that a writer names."""

from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.decision_rules import decisions, mentions, standing, supersessions
from threadgraph.decision_rules.replacing import Known
from threadgraph.domain import journal, sources
from threadgraph.domain.records import Line
from threadgraph.errors import InputError, NotFoundError
from threadgraph.results.nodes import Entry, Link, Thread
from threadgraph.storage.falkordb import decision_queries, journal_queries, source_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import reconcile
from threadgraph.storage.sync.store import Store
from threadgraph.text.messages import Arg, message
from threadgraph.text.notices import Notify
from threadgraph.threads import lookup, writing
from threadgraph.threads.edits import NewLink
from threadgraph.values import ids, limits, times, topics


def link(store: Store, source: str, relation: str, target: str, *, undo: bool) -> Link:
    graph, relation = store.graph, relation.strip().lower()
    if relation not in mentions.RELATIONS:
        raise InputError(
            f"The relation must be supersedes, amends or references, not {relation[:80]!r}."
        )
    is_reference = relation == mentions.REFERENCES
    entry = lookup.entry(graph, source) if is_reference else decision(graph, source)
    if entry.standing == standing.UNMERGED:
        raise InputError(f"The entry {source} is on another branch. Link it there, or merge first.")
    other = (lookup.entry_or_thread if is_reference else decision)(graph, target)
    if other.id in (entry.id, f"thread:{entry.thread_topic}"):
        raise InputError("An entry cannot be linked to itself or to its own thread.")
    if not undo:
        refuse_private(graph, entry, other)
    is_supersession = relation == mentions.SUPERSEDES
    if is_supersession and not undo and lookup.is_superseded_by(graph, entry, other.id):
        problem = f"{target} already supersedes {source}, so the reverse would be a circle. "
        raise InputError(message(problem, Arg("undo", True), " takes a mistaken link back."))
    pair = entry.entry_id, relation, other.id.removeprefix("entry:")
    is_derived = any(each[:3] == pair for each in decision_queries.stated(graph).derived)
    is_local = not is_reference and bool(source_queries.local_entries(graph, [entry.entry_id]))
    if undo and is_local and not is_derived:
        raise InputError(
            f"No `link` says that. If {entry.source_ref} or its successor does, edit that file."
        )
    if is_local or (undo and is_derived):
        _rule(store, *pair, holds=not undo)
    else:
        change = NewLink(entry_id=entry.entry_id, relation=relation, target=other.id, undo=undo)
        writing.write(store, entry.thread_topic, change)
    return Link(type=relation.upper(), source=entry.id, target=other.id)


def dismiss(store: Store, newer: str, older: str, *, undo: bool) -> Link:
    """It need not have been offered in this checkout: a teammate's `review` may find the pair."""
    one, other = (decision(store.graph, name) for name in (newer, older))
    if one.id == other.id:
        raise InputError("Give two different entries: the newer decision, and then the older.")
    refuse_private(store.graph, one, other)
    _rule(store, one.entry_id, mentions.MAY_REPLACE, other.entry_id, holds=undo)
    return Link(type="DISMISSES", source=one.id, target=other.id)


def refuse_private(graph: Graph, *linked: Entry | Thread) -> None:
    """A link is a record, so it would carry a private conversation's name to git."""
    for each in linked:
        topic = each.thread_topic if isinstance(each, Entry) else each.topic
        is_local = source_queries.local_thread(graph, topics.topic_key(topic))
        if is_local and each.source_kind == sources.CONVERSATION:
            raise InputError(f"{each.id} is private. `threadgraph share` it, and link to that.")


def decision(graph: Graph, name: str) -> Entry:
    """Find a decision by its id, or by a topic, a path or a number that has only one."""
    try:
        return lookup.entry(graph, limits.check_short("name", name), exactly=True)
    except NotFoundError as error:
        names = supersessions.names_of(name)
        found = decision_queries.directory(graph, names).meant(names, None, times.now())
        if len(found) > 1:
            raise InputError(_unclear(name, found)) from None
        if not found and lookup.starts_an_id(graph, name.removeprefix("entry:")):
            return lookup.entry(graph, name)
        if not found:
            raise NotFoundError(
                f"{error} No thread or document of that name has one decision."
            ) from None
        return lookup.entry(graph, found[0].entry_id)


class Replacement(NamedTuple):
    relation: str
    older: Entry
    is_by_another: bool
    """Whether the words name its successor, as in "Superseded by X"."""


def replaced_in_words(graph: Graph, topic: str, fields: Line) -> list[Replacement]:
    """What the words of an entry with these fields would supersede or amend."""
    title, body = fields["title"], fields["body"]
    said = [each for text in (body, title) for each in supersessions.statements_in(text)]
    if not said:
        return []
    directory = decision_queries.directory(graph, (name for each in said for name in each.names))
    decides = decisions.stated_by(fields["entry_type"], title, body, None) is not None
    speaker = Known(
        "", graph.routes.key(topics.topic_key(topic)), times.now(), None, decides, False
    )
    replaced = []
    for each in said:
        found = directory.meant(each.names, None, speaker.instant)
        pair = [directory.speaks_for(speaker), *found] if each.is_reversed else [*found, speaker]
        if len(found) == 1 and pair[0] not in (speaker, pair[1]):
            older = lookup.entry(graph, pair[0].entry_id)
            replaced.append(Replacement(each.relation, older, each.is_reversed))
    return replaced


def warn_of_missing_targets(graph: Graph, entry: Entry, notify: Notify) -> None:
    """Warn if "Supersedes X" in the entry's words names no decision, or several."""
    said = [
        each
        for each in supersessions.statements_in(f"{entry.title}\n\n{entry.body}")
        if each.written
    ]
    if not said:
        return
    directory = decision_queries.directory(graph, (name for each in said for name in each.names))
    for each in said:
        found = directory.meant(each.names, entry.entry_id, times.parse(entry.timestamp) or 0)
        if len(found) > 1:
            notify(f"{_unclear(each.written, found)} The entry was saved, and retires nothing.")
        elif not found:
            notify(
                f"{each.written[:80]!r} names no entry, and no thread or document with one "
                "decision. The entry was saved, and so far retires nothing. "
                "`threadgraph link` says which is meant."
            )


def _unclear(name: str, found: Sequence[Known]) -> str:
    listed = ", ".join(each.entry_id for each in found[:5])
    return f"{name[:80]!r} could mean several decisions: {listed}. Give one id."


def _rule(store: Store, newer: str, relation: str, older: str, *, holds: bool) -> None:
    later = (event.instant + 1 for event in journal_queries.overrides(store.graph))
    kind, pair = journal.RELATE if holds else journal.UNRELATE, {"newer": newer, "older": older}
    event = journal.make_event(
        ids.new_id(), kind, max([times.now(), *later]), relation=relation, **pair
    )
    reconcile.add_to_journal(store, [event.written_at(times.now())])
