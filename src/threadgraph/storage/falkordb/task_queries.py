"""The post-commit tasks that commits leave in the graph, and the queries that do them."""

from collections.abc import Collection
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values.topics import entry_key

_FEW_TARGETS = 50


class Task(NamedTuple):
    revision: int
    arrived: list[str]
    """The ids of new and reworded nodes."""
    forgotten: list[str]
    removed: list[str]
    """Local entries whose source no longer has them."""
    keeps_files: bool
    """Whether no file can have lost a citation."""
    has_given: bool
    """Whether an entry that arrived has facts of its writer's."""


def due(graph: Graph) -> list[Task]:
    return [Task(*row) for row in graph.value("sync/tasks")]


def finish(graph: Graph, tasks: list[Task]) -> None:
    graph.write("sync/finish_tasks", revisions=[task.revision for task in tasks])


def waiting_for(graph: Graph, targets: Collection[str]) -> dict[str, list[str]]:
    """By thread, the keys of the entries that mention one of these and have no edge to it."""
    # The engine compares lists item by item, so many targets are quicker to check here.
    few = sorted(targets) if len(targets) <= _FEW_TARGETS else None
    by_thread: dict[str, list[str]] = {}
    for key, entry_id, waiting in graph.value("sync/waiting_mentions", targets=few):
        if any(target in targets for target in waiting):
            by_thread.setdefault(key, []).append(entry_key(key, entry_id))
    return by_thread


def drop_uncited_files(graph: Graph) -> None:
    graph.write("sync/drop_uncited_files")


def weigh_all_facts_again(graph: Graph) -> None:
    graph.write("facts/weigh_again")


def derive_all_facts_again(graph: Graph) -> None:
    graph.write("facts/derive_again")
