"""The steps that bring a graph of an earlier release up to date. No record changes.

Add a step to the end whenever the same files, commits or records would give another graph or
another cache. A step may be run twice. The graph's schema counts the steps that it has had.
"""

from collections.abc import Callable

from threadgraph.storage.falkordb import checkpoints, source_queries, task_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.notices import Progress


def _remake_edges(graph: Graph) -> None:
    from threadgraph.storage.falkordb import changes, logs
    from threadgraph.storage.sync import derived_links

    graph.create_indexes()
    for key in sorted(logs.revisions(graph)):
        for _ in logs.attempts(key):
            if logs.commit(
                graph, changes.plan_relinking(logs.load(graph, [key])[key], graph.routes)
            ):
                break
    derived_links.update(graph)


STEPS: list[Callable[[Graph], object]] = [
    _remake_edges,  # Link syntax inside code no longer makes an edge.
    source_queries.read_all_again,  # Credentials are masked, and pages are read as rendered.
    task_queries.weigh_all_facts_again,  # A private source no longer spells a shared fact.
    checkpoints.forget_all,  # Records that a checkout lacks no longer count in it.
    Graph.new_epoch,  # The search index no longer holds unanswered offers.
    _remake_edges,  # The team's entries gain their second labels and their authors.
    source_queries.read_all_again,  # So do commits and documents.
    task_queries.derive_all_facts_again,  # A singular and its plural are one entity.
    _remake_edges,  # Link syntax in an indented code block no longer makes an edge.
]
SCHEMA = 1 + len(STEPS)


def apply(graph: Graph, progress: Progress) -> None:
    done = graph.head().schema - 1
    for number, step in enumerate(STEPS[done:], done):
        progress("Updating the graph", number, len(STEPS))
        step(graph)
        graph.note_schema(number + 2)
    progress("Updating the graph", len(STEPS), len(STEPS))
    graph.shorten_log()
