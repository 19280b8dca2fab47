"""What a write would do to the standing of other entries, worked out without writing."""

from collections.abc import Callable

from threadgraph.decision_rules import decisions, mentions, standing
from threadgraph.domain.records import Line
from threadgraph.errors import InputError
from threadgraph.results.answers import Preview, StandingChange
from threadgraph.results.nodes import Thread
from threadgraph.storage.falkordb import standings, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.threads import linking, lookup, posting, writing
from threadgraph.values import limits, topics

_STANDING_AFTER = {mentions.SUPERSEDES: standing.SUPERSEDED, mentions.AMENDS: standing.AMENDED}


def preview(
    graph: Graph,
    topic: str | None,
    fields: Line,
    *,
    status: str | None,
    offers: Callable[[str, str, int | None], list[str]],
) -> Preview:
    """`fields` are the entry's type, title and body. `offers` finds decisions on its subject."""
    title, body = limits.check_short("title", fields["title"]), limits.check_body(fields["body"])
    thread = _existing(graph, topic) if topic else None
    changes = {}
    if status is not None:
        status = limits.check_label("status", status)
        if not topic:
            raise InputError("Name the thread whose status it would be.")
        changes = _by_status(graph, thread, status) if thread else {}
    for relation, entry, _ in linking.replaced_in_words(graph, topic or "", fields):
        if entry.standing not in standing.DEAD:
            changes[entry.id] = StandingChange(entry=entry, becomes=_STANDING_AFTER[relation])
    is_promoted = posting.is_promoted(graph, topic or "", fields)
    entry_type = "Decision" if is_promoted else fields["entry_type"]
    decided = decisions.stated_by(entry_type, title, body, None)
    offered = [] if decided is None or not title + body else offers(title, decided, None)
    near = [lookup.entry(graph, each) for each in offered]
    for entry in (*near, *(change.entry for change in changes.values())):
        entry.body = ""
    return Preview(
        thread=thread,
        entry_type=entry_type,
        standing=standing.of_status(status or (thread.status if thread else ""), None),
        changes=list(changes.values()),
        near=near,
    )


def _existing(graph: Graph, topic: str) -> Thread | None:
    key = topics.topic_key(writing.writable_topic(graph, topic))
    return next(iter(thread_queries.threads(graph, [key])), None)


def _by_status(graph: Graph, thread: Thread, status: str) -> dict[str, StandingChange]:
    entries = lookup.read(graph, thread.topic, offset=0, limit=None, code_branch=None).entries
    judged = standings.by_key(graph, (entry.entry_id for entry in entries), status=status)
    after = {each.entry_id: each.standing for each in judged.values()}
    return {
        entry.id: StandingChange(entry=entry, becomes=after[entry.entry_id])
        for entry in entries
        if after.get(entry.entry_id, entry.standing) != entry.standing
    }
