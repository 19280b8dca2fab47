"""`rename`, `move` and `edit`. Each adds an event, so clones that disagree still converge."""

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.results.nodes import Entry, Thread
from threadgraph.storage.falkordb import source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync.store import Store
from threadgraph.text import secrets
from threadgraph.threads import lookup, writing
from threadgraph.threads.edits import NewRoute, NewText, NewThread
from threadgraph.values import limits, topics


def rename(store: Store, old: str, new: str) -> Thread:
    graph, found, to = store.graph, lookup.thread(store.graph, old), topics.check_topic(new)
    _check_format(store)
    secrets.refuse_secrets(topic=new)
    key, holder = topics.topic_key(found.topic), graph.routes.key(topics.topic_key(to))
    if topics.topic_key(to) == key:
        raise InputError(f"{found.topic} and {to} are one name: case does not count in a topic.")
    if holder != key and (other := thread_queries.threads(graph, [holder])):
        raise InputError(
            f"{to} names the thread {other[0].topic} already. `threadgraph move` joins entries."
        )
    if found.source_kind and not source_queries.local_thread(graph, key):
        raise InputError(f"{found.topic} is imported, and a later import finds it by that name.")
    writing.write(
        store, found.topic, NewRoute(entry_id=None, to=to, after=graph.routes.last_instant)
    )
    return lookup.thread(graph, to)


def move(store: Store, entry_id: str, topic: str) -> Entry:
    graph, entry = store.graph, changeable(store.graph, entry_id)
    _check_format(store)
    to = graph.routes.topic(topics.check_topic(topic))
    if topics.topic_key(to) != topics.topic_key(entry.thread_topic):
        if entry.source_kind:
            raise InputError(f"{entry.entry_id} is imported, and a later import would repeat it.")
        to = writing.set_state(store, to, NewThread({"ball": entry.agent})).topic
        change = NewRoute(entry_id=entry.entry_id, to=to, after=graph.routes.last_instant)
        writing.write(store, entry.thread_topic, change)
    return lookup.entry(graph, entry.entry_id)


def edit(
    store: Store,
    entry_id: str,
    given: dict[str, str | None],
    *,
    base: str | None,
    allow_secrets: bool,
) -> Entry:
    values = {name: value for name, value in given.items() if value is not None}
    if not values:
        raise InputError("Give the new body, title or type.")
    limits.check_short("title", values.get("title", ""))
    if "body" in values:
        limits.check_body(values["body"])
    if "entry_type" in values:
        values["entry_type"] = limits.check_label("type", values["entry_type"])
    if not allow_secrets:
        secrets.refuse_secrets(**values)
    entry = changeable(store.graph, entry_id)
    limits.check_words(values.get("title", entry.title), values.get("body", entry.body))
    change = NewText(
        entry_id=entry.entry_id, values=values, base=entry.body if base is None else base
    )
    writing.write(store, entry.thread_topic, change)
    return lookup.entry(store.graph, entry.entry_id)


def changeable(graph: Graph, entry_id: str) -> Entry:
    entry = lookup.entry(graph, entry_id)
    if local := source_queries.local_thread(graph, topics.topic_key(entry.thread_topic)):
        where = sources.whereabouts(local.kind, local.ref)
        raise InputError(f"The entry {entry.entry_id} is {where}, and cannot be changed here.")
    if entry.standing == standing.UNMERGED:
        raise InputError(f"The entry {entry.entry_id} is on another branch. Change it there.")
    return entry


def _check_format(store: Store) -> None:
    if not store.layout.has_log:
        raise InputError(
            "In format 1 a thread is the files of its name, which other clones and Watercooler "
            "write to. Run `threadgraph upgrade` first."
        )
