"""Reading threads and entries as callers see them."""

from collections.abc import Sequence

from threadgraph.model import ids, topics
from threadgraph.model.nodes import Entry, Thread
from threadgraph.store.graph import Graph, batches


def threads(graph: Graph, keys: Sequence[str] | None = None) -> list[Thread]:
    """Newest first. Without keys, all of them."""
    if keys is None:
        keys = [topics.topic_key(topic) for topic in graph.value("threads/topics")]
    rows = graph.value("threads/list", keys=keys, checkout=graph.checkout)
    return [Thread(**row) for row in rows]


def entries(graph: Graph, keys: Sequence[str]) -> dict[str, Entry]:
    """By key, in the order asked for. One that has just been forgotten is left out."""
    found = {
        key: Entry(**{name: value for name, value in row.items() if value is not None})
        for batch in batches(keys, 1000)
        for key, row in graph.value("threads/entries", keys=batch)
    }
    return {key: found[key] for key in keys if key in found}


def find_entry_keys(graph: Graph, entry_id: str) -> list[str]:
    """Another tool's files can give two threads one id. `TOPIC/ID` then says which is meant."""
    topic, _, bare = entry_id.rpartition("/")
    start = f"{topics.topic_key(topic)}/" if topic else ""
    keys: list[str] = graph.value("threads/find_entry", ids=ids.spellings(bare))
    return [key for key in keys if key.startswith(start)]


def find_entry_key(graph: Graph, entry_id: str) -> str | None:
    return next(iter(find_entry_keys(graph, entry_id)), None)
