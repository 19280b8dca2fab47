"""The files that entries cite, and the branches that they were written on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threadgraph.storage.falkordb.graph import Graph


class Citing(NamedTuple):
    key: str
    instant: int
    branch: str | None
    commit: str | None
    paths: list[str]
    text: str


class Citation(NamedTuple):
    key: str
    entry_id: str
    paths: list[str]
    instant: int
    source_kind: str
    role: str
    reason_words: int
    """How many words a commit's message has, apart from its subject and trailers."""
    file_count: int
    has_pull: bool


class WrittenOn(NamedTuple):
    entry_id: str
    branch: str | None
    commit: str | None


def cited_paths(graph: Graph) -> list[str]:
    return list(graph.value("code/files"))


def decided_paths(graph: Graph) -> dict[str, list[str]]:
    """The keys of the decisions that cite each path."""
    return dict(graph.value("code/decided_files"))


def decision_texts(graph: Graph) -> list[tuple[str, str]]:
    return list(graph.value("code/decision_texts"))


def commits_under(graph: Graph, prefix: str) -> list[tuple[str, str, int]]:
    """Each name in a folder, with an author and a count of commits. Bots have no author."""
    return list(graph.value("code/commits_under", prefix=prefix))


def file_changes(graph: Graph, days: int | None) -> list[tuple[str, int, int, int]]:
    """Each path with its count of commits, of those that explain, and the latest's instant."""
    return list(graph.value("code/file_changes", days=days))


def committed_paths(graph: Graph, path: str, *, is_whole: bool) -> list[str]:
    return list(graph.value("code/committed_files", path=path, is_whole=is_whole))


def entries_citing(graph: Graph, paths: Sequence[str]) -> list[Citation]:
    return [Citation(*row) for row in graph.value("code/citing", paths=paths)]


def shrunk_beside(
    graph: Graph, path: str, others: Sequence[str], lines: int
) -> list[tuple[str, str]]:
    """Each commit that may have moved so many lines to a file, with one of `others` that shrank."""
    return list(graph.value("code/shrunk_beside", path=path, others=others, lines=lines))


def pull_requests(graph: Graph, commit_keys: Sequence[str]) -> dict[str, str]:
    """The key of each commit's pull request, by the commit's key."""
    return dict(reversed(graph.value("code/pulls", keys=commit_keys)))


def entries_with(graph: Graph, words: Sequence[str]) -> list[str]:
    """The keys of the entries, other than commits, that have one of these words."""
    return list(graph.value("code/containing", words=words)) if words else []


def linked_to_commits(graph: Graph, commit_keys: Sequence[str]) -> list[tuple[str, str]]:
    """Each commit's key with that of an issue or an entry that it names, or that names it."""
    commits = [(key, key.rpartition("/")[2][:7]) for key in commit_keys]
    return sorted(map(tuple, graph.value("code/linked_to_commits", commits=commits)))


def prompts_of(graph: Graph, turn_keys: Sequence[str]) -> list[tuple[str, str, int]]:
    """Each turn that edited files, with the key and the instant of the prompt before it."""
    return list(graph.value("code/prompts", keys=turn_keys))


def worth_asking(graph: Graph, most: int) -> list[str]:
    return list(graph.value("code/worth_asking", most=most))


def best_explained_file(graph: Graph) -> str | None:
    return next(iter(graph.value("code/best_explained")), None)


def standing_citations(graph: Graph, entry_type: str | None) -> list[Citing]:
    """The entries that cite files and are not superseded, newest first. None is any type."""
    return [Citing(*row) for row in graph.value("code/citations", type=entry_type)]


def written_on(graph: Graph, entry_ids: Iterable[str]) -> list[WrittenOn]:
    return [WrittenOn(*row) for row in graph.value("code/origins", ids=sorted(entry_ids))]
