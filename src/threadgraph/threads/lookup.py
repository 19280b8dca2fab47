"""Finding a thread or an entry by what a person typed, and reading it."""

from collections.abc import Callable, Sequence

from threadgraph.domain import agents, fold, sources
from threadgraph.errors import InputError, NotFoundError
from threadgraph.results.nodes import Entry, Thread, ThreadList, ThreadPage, Version
from threadgraph.storage.falkordb import logs, source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror.layout import Layout
from threadgraph.text.suggestions import did_you_mean
from threadgraph.values import limits, topics

_SHORTEST_PREFIX = 4


def thread(
    graph: Graph, topic: str, *, sought: str = "thread", unmerged_too: bool = False
) -> Thread:
    name = topics.check_topic(limits.check_text("topic", topic).removeprefix("thread:"))
    name = graph.routes.topic(name)
    if found := thread_queries.threads(graph, [topics.topic_key(name)], unmerged_too=unmerged_too):
        return found[0]
    if len(read_from := source_queries.topics_read_from(graph, topic.removeprefix("./"))) == 1:
        return thread_queries.threads(graph, [topics.topic_key(read_from[0])])[0]
    raise unknown_topic(graph, name, sought)


def entry(graph: Graph, entry_id: str, *, exactly: bool = False) -> Entry:
    """Find an entry by its id, or by a start of it that no other has."""
    key = thread_queries.find_entry_key(graph, entry_id)
    if not (key or exactly) and (found_ids := thread_queries.ids_starting_with(graph, entry_id)):
        if len(found_ids) > 1:
            listed = ", ".join(found_ids[:5]) + (", ..." if len(found_ids) > 5 else "")
            raise InputError(f"Several ids start with {entry_id!r}: {listed}. Give more of it.")
        key = thread_queries.find_entry_key(graph, found_ids[0])
    if key and (found := thread_queries.entries(graph, [key])):
        return found[key]
    raise NotFoundError(
        f"There is no entry {entry_id[:80]!r}. `threadgraph search` and `read` show entry ids."
    )


def entry_or_thread(graph: Graph, name: str, *, unmerged_too: bool = False) -> Entry | Thread:
    is_entry = name.startswith("entry:") or thread_queries.find_entry_key(graph, name)
    if is_entry and not name.startswith("thread:"):
        return entry(graph, name)
    try:
        return thread(graph, name, sought="entry or thread", unmerged_too=unmerged_too)
    except NotFoundError:
        if starts_an_id(graph, name):
            return entry(graph, name)
        raise


def starts_an_id(graph: Graph, name: str) -> bool:
    """Where a topic or a number would do too, a word or a few digits are not taken for an id."""
    is_long = len(name) >= _SHORTEST_PREFIX and not name.isalpha() and not name.isdecimal()
    return is_long and bool(thread_queries.ids_starting_with(graph, name))


def unknown_topic(
    graph: Graph, topic: str, sought: str = "thread", *, layout: Layout | None = None
) -> NotFoundError:
    """A write has not read the other threads' files, so it gives the `layout` to list them."""
    if thread_queries.threads(graph, [topics.topic_key(topic)], unmerged_too=True):
        return NotFoundError(
            f"The thread {topic!r} is on another branch, and not in this checkout. "
            "`threadgraph search` finds its entries."
        )
    on_disk = layout.scan().threads if layout else {}
    known = {key: found.topic for key, found in on_disk.items() if found.data}
    known |= {each.casefold(): each for each in thread_queries.all_topics(graph)}
    advice = did_you_mean(topics.topic_key(topic), known) or "`threadgraph list` shows the threads."
    return NotFoundError(f"There is no {sought} {topic!r}. {advice}")


def list_threads(
    graph: Graph,
    *,
    open_only: bool,
    closed: bool,
    status: str | None,
    source: str | None,
    archived: bool,
    limit: int | None,
) -> ThreadList:
    def is_wanted(spelling: str) -> bool:
        is_open = spelling.upper() == fold.DEFAULT_STATUS
        if (open_only and not is_open) or (closed and is_open):
            return False
        return status is None or spelling.casefold() == status.strip().casefold()

    most, is_filtered = limits.check_limit(limit), open_only or closed or status is not None
    statuses = _statuses(graph, is_wanted) if is_filtered else None
    kinds = None if source == "all" else [sources.stored_kind(source or sources.THREAD)]
    found = thread_queries.newest_threads(
        graph, statuses=statuses, kinds=kinds, archived=archived, limit=most
    )
    return ThreadList(threads=found)


def inbox(graph: Graph, names: Sequence[str], limit: int | None) -> ThreadList:
    """The unclosed threads whose ball is with any of these names."""
    holders = thread_queries.ball_holders(graph)
    balls = [ball for ball in holders if any(agents.same_agent(ball, name) for name in names)]
    return ThreadList(threads=unclosed(graph, balls=balls, limit=limits.check_limit(limit)))


def unclosed(
    graph: Graph, *, balls: Sequence[str] | None = None, limit: int | None
) -> list[Thread]:
    statuses = _statuses(graph, lambda status: status.upper() not in fold.CLOSED_STATUSES)
    return thread_queries.newest_threads(graph, statuses=statuses, balls=balls, limit=limit)


def read(
    graph: Graph, topic: str, *, offset: int, limit: int | None, code_branch: str | None
) -> ThreadPage:
    start = limits.check_count("offset", offset, least=0)
    most = limits.check_limit(limit)
    branch = None if code_branch in (None, "*") else limits.check_short("branch", code_branch or "")
    found = thread(graph, topic)
    key = topics.topic_key(found.topic)
    keys = thread_queries.entry_keys(graph, key, branch=branch, offset=start, limit=most)
    entries = thread_queries.entries(graph, keys)
    return ThreadPage(thread=found, entries=list(entries.values()))


def with_history(graph: Graph, found: Entry) -> Entry:
    key = topics.topic_key(found.thread_topic)
    stored = logs.load(graph, [key])[key]
    is_unmerged = found.id in stored.unmerged
    state = fold.fold(stored.topic, stored.log.values()) if is_unmerged else stored.state()
    history = [
        Version(timestamp=record.line["timestamp"], title=line["title"], body=line["body"])
        for each in state.entries
        if each.entry_id == found.entry_id
        for record, line in each.versions()
    ]
    return found.model_copy(update={"history": history})


def is_superseded_by(graph: Graph, older: Entry, node_id: str) -> bool:
    """Whether that entry supersedes the older one, directly or through others."""
    met: set[str] = set()
    waiting = list(older.superseded_by)
    while waiting:
        if (entry_id := waiting.pop()) not in met:
            met.add(entry_id)
            waiting += entry(graph, entry_id).superseded_by
    return node_id.removeprefix("entry:") in met


def _statuses(graph: Graph, is_wanted: Callable[[str], bool]) -> list[str]:
    """The few spellings in use are compared here, by Python's case rules, and Cypher filters."""
    return [
        status
        for status in thread_queries.status_counts(graph, None)
        if status and is_wanted(status)
    ]
