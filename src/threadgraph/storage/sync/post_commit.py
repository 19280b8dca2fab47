"""Post-commit tasks: the work beyond its own thread that a commit leaves.

A commit stores its task in the graph, so the next command does it if the writer dies.
"""

from threadgraph.domain import sources
from threadgraph.storage.falkordb import changes, local_threads, logs, task_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync import derived_links, issue_links, scrub
from threadgraph.storage.sync.store import Store


def run(store: Store) -> None:
    graph = store.graph
    with store.locks.post_commit():
        if not (tasks := task_queries.due(graph)):
            return
        arrived = {node_id for task in tasks for node_id in task.arrived}
        forgotten = sorted({node_id for task in tasks for node_id in task.forgotten})
        # An entry whose target is gone has lost an edge, so its thread needs a new revision too.
        targets = arrived.union(forgotten)
        if any(f"thread:{key}" in targets for key in graph.routes.names):
            targets |= {f"thread:{key}" for key in graph.routes.names}
        _link_to(graph, {each for each in targets if each.startswith(("thread:", "entry:"))})
        if any(each.startswith(f"entry:{sources.ISSUE_PREFIX}") for each in arrived):
            issue_links.link(graph, store.code_repository())
        derived_links.update(graph)
        # A renamed document leaves and arrives again under the same id.
        removed = {node_id for task in tasks for node_id in task.removed} - arrived
        store.load_facts().update(
            graph,
            arrived,
            sorted(removed.union(forgotten)),
            has_given=any(task.has_given for task in tasks),
        )
        if not all(task.keeps_files for task in tasks):
            task_queries.drop_uncited_files(graph)
        if forgotten:
            _erase_traces(store)
        task_queries.finish(graph, tasks)


def _link_to(graph: Graph, targets: set[str]) -> None:
    """Give entries their edges to threads and entries that arrived after them."""
    for key, entry_keys in task_queries.waiting_for(graph, targets).items() if targets else ():
        if waiting := local_threads.links(graph, entry_keys):
            local_threads.set_links(graph, waiting)
        for _ in logs.attempts(key):
            part = logs.load_part(graph, key, entry_keys)
            if part is None or logs.commit(graph, changes.plan_relinking(part, graph.routes)):
                break


def _erase_traces(store: Store) -> None:
    epoch = store.graph.new_epoch()
    store.drop_served_graph()
    if not store.graph.rewrite_log():
        store.notify(
            "The engine's log or snapshot may still hold the forgotten text. "
            "Run BGREWRITEAOF on it, or BGSAVE if it keeps snapshots."
        )
    scrub.scrub_checkout(store.layout, store.graph, epoch)
