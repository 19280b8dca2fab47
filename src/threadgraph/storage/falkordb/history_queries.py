"""What only commits need in the graph: their order, renamed files, and pull requests."""

from collections.abc import Iterable, Mapping, Sequence

from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values.batching import batches


def renumber(graph: Graph, thread_keys: Iterable[str]) -> None:
    for batch in batches(sorted(thread_keys), 50):
        graph.write("history/renumber", keys=batch)


def move_file(graph: Graph, old: str, new: str) -> None:
    graph.write("history/move_file", old=old, new=new)


def mark_deleted(graph: Graph, is_deleted: Mapping[str, bool]) -> None:
    for batch in batches(list(is_deleted), 5000):
        graph.write("history/mark_deleted", files=[[p, is_deleted[p] or None] for p in batch])


def set_pulls(graph: Graph, commits: Sequence[tuple[str, list[int], int]]) -> None:
    """Store each commit's pull requests: its key, every number that it names, and its own."""
    for batch in batches(commits, 5000):
        graph.write("history/set_pulls", commits=batch)


def commits_of_pulls(graph: Graph, numbers: Sequence[int]) -> dict[int, list[tuple[str, str]]]:
    """The hash and the title of each commit of these pull requests."""
    return dict(graph.value("history/of_pulls", numbers=numbers))


def issue_urls(graph: Graph) -> list[str]:
    return list(graph.value("history/issue_refs"))


def numbered_commits(graph: Graph) -> list[str]:
    return list(graph.value("history/numbered"))


def link_issues(graph: Graph, commit_keys: Sequence[str], prefix: str) -> None:
    for batch in batches(commit_keys, 2000):
        graph.write("history/link_issues", keys=batch, prefix=prefix)
