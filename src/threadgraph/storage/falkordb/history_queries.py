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


def purposes(graph: Graph, paths: Sequence[str]) -> dict[str, str]:
    """The fixes and reverts of these files, newest first."""
    return dict(graph.value("history/purposes", paths=paths))


def with_purpose(graph: Graph) -> list[str]:
    return list(graph.value("history/with_purpose"))


def recent(
    graph: Graph, paths: Sequence[str], count: int, most_files: int
) -> dict[str, dict[str, list[str]]]:
    """For each path, the files of each of its latest commits."""
    rows = graph.value("history/recent", paths=paths, count=count, most_files=most_files)
    return {path: dict(commits) for path, commits in rows}


def undone(graph: Graph, hashes: Sequence[str]) -> list[tuple[str, str, bool]]:
    """Each of these reverts with a commit that it undid, and whether that has come back."""
    return list(graph.value("history/undone", hashes=hashes))


def issue_urls(graph: Graph) -> list[str]:
    return list(graph.value("history/issue_refs"))


def numbered_commits(graph: Graph) -> list[str]:
    return list(graph.value("history/numbered"))


def link_issues(graph: Graph, commit_keys: Sequence[str], prefix: str) -> None:
    for batch in batches(commit_keys, 2000):
        graph.write("history/link_issues", keys=batch, prefix=prefix)
