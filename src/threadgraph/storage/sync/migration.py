"""Bringing a graph that an earlier release built up to today's rules. No record changes."""

from threadgraph.storage.falkordb import changes, logs
from threadgraph.storage.falkordb.graph import EDGE_RULES
from threadgraph.storage.sync import derived_links
from threadgraph.storage.sync.store import Store


def remake_edges(store: Store) -> None:
    graph = store.graph
    with store.locks.post_commit():
        if graph.head().edge_rules >= EDGE_RULES:
            return
        graph.create_indexes()
        keys = sorted(logs.revisions(graph))
        for done, key in enumerate(keys):
            store.progress("Updating the graph", done, len(keys))
            for _ in logs.attempts(key):
                if logs.commit(
                    graph, changes.plan_relinking(logs.load(graph, [key])[key], graph.routes)
                ):
                    break
        store.progress("Updating the graph", len(keys), len(keys))
        derived_links.update(graph)
        graph.note_edge_rules()
        graph.shorten_log()
