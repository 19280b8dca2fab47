"""Reading threads and entries as callers see them."""

from collections import Counter
from collections.abc import Sequence

from threadgraph.decision_rules import standing
from threadgraph.results.nodes import Entry, Thread
from threadgraph.storage.falkordb import standings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import ids, limits, topics

OWN = ("",)
"""The source kinds that select only the threads that the team wrote here."""


def threads(graph: Graph, keys: Sequence[str], *, unmerged_too: bool = False) -> list[Thread]:
    rows = graph.value("threads/get", keys=keys, checkout=graph.checkout, unmerged=unmerged_too)
    return [Thread(**row) for row in rows]


def newest_threads(
    graph: Graph,
    *,
    statuses: Sequence[str] | None = None,
    balls: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
    archived: bool | None = False,
    limit: int | None = None,
) -> list[Thread]:
    """The threads with one of these statuses, balls and source kinds, as spelt. None is any."""
    most = limit or limits.LARGEST_COUNT
    chosen = {"statuses": statuses, "balls": balls, "kinds": kinds, "most": most}
    chosen["archived"] = archived
    return [Thread(**row) for row in graph.value("threads/list", checkout=graph.checkout, **chosen)]


def all_topics(graph: Graph) -> list[str]:
    return list(graph.value("threads/topics"))


def topic_titled(graph: Graph, title: str) -> str | None:
    return next(iter(graph.value("threads/titled", title=title.strip().lower())), None)


def contents_digest(graph: Graph) -> str:
    return ids.digest(graph.value("threads/contents"))[:16]


def status_counts(graph: Graph, kinds: Sequence[str] | None = OWN) -> dict[str, int]:
    return dict(graph.value("threads/statuses", kinds=kinds))


def ball_holders(graph: Graph) -> list[str]:
    return list(graph.value("threads/balls"))


def entry_keys(
    graph: Graph, key: str, *, branch: str | None, offset: int, limit: int | None
) -> list[str]:
    """A thread's entry keys in order. A `branch` leaves out those written on another."""
    page = {"offset": offset, "most": limit or limits.LARGEST_COUNT}
    return list(graph.value("threads/entry_keys", key=key, branch=branch, **page))


def entries(graph: Graph, keys: Sequence[str]) -> dict[str, Entry]:
    """The entries by key, in the order asked for. One that was just forgotten is left out."""
    rows = list(graph.in_batches("threads/entries", 1000, keys=keys))
    # Most entries are plainly current, and are spared a second query.
    doubtful = {
        key: entry["entry_id"]
        for key, entry, status, is_linked in rows
        if is_linked or standing.of_status(status, entry.get("source_kind")) != standing.CURRENT
    }
    judged, found = standings.by_key(graph, doubtful.values()), {}
    for key, properties, *_ in rows:
        fields = {name: value for name, value in properties.items() if value is not None}
        if verdict := judged.get(key):
            found[key] = Entry(
                **fields,
                standing=verdict.standing,
                standing_by=list(verdict.by),
                standing_note=verdict.note,
                superseded_by=verdict.superseded_by,
                may_replace=verdict.may_replace,
            )
        elif key not in doubtful:
            found[key] = Entry(**fields)
    return {key: found[key] for key in keys if key in found}


def find_entry_keys(graph: Graph, entry_id: str) -> list[str]:
    """The keys of the entries with this id. If two threads share one, `TOPIC/ID` picks."""
    topic, _, bare = entry_id.rpartition("/")
    key = graph.routes.key(topics.topic_key(topic)) if topic else None
    return list(graph.value("threads/find_entry", ids=ids.spellings(bare), key=key))


def find_entry_key(graph: Graph, entry_id: str) -> str | None:
    return next(iter(find_entry_keys(graph, entry_id)), None)


def ids_starting_with(graph: Graph, start: str) -> list[str]:
    return sorted(graph.value("threads/ids_from", starts=ids.spellings(start)))


def dated_after(graph: Graph, instant: int) -> list[Entry]:
    return list(entries(graph, graph.value("health/future_entries", instant=instant)).values())


def unmerged_counts(graph: Graph) -> Counter[str]:
    """How many nodes of each label belong to another branch."""
    counts = graph.row("threads/unmerged_counts")
    return Counter(dict(zip(("Thread", "Entry", "Record"), counts, strict=True)))
