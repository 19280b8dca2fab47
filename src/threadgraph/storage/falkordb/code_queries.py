"""The files that entries cite, and the branches that they were written on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threadgraph.domain import limits
from threadgraph.storage.falkordb.graph import Graph


class Citing(NamedTuple):
    key: str
    instant: int
    branch: str | None
    commit: str | None
    paths: list[str]


class Citations(NamedTuple):
    paths: dict[str, list[str]]
    """By entry key, in the order of `why`."""
    total: int


class WrittenOn(NamedTuple):
    entry_id: str
    branch: str | None
    commit: str | None


def cited_paths(graph: Graph) -> list[str]:
    return list(graph.value("code/files"))


def entries_citing(graph: Graph, paths: Sequence[str], limit: int | None) -> Citations:
    rows, total = graph.row("code/citing", paths=paths, most=limit or limits.LARGEST_COUNT)
    return Citations({key: sorted(cited) for key, cited in rows}, total)


def standing_citations(graph: Graph, entry_type: str | None) -> list[Citing]:
    """The entries that cite files and are not superseded, newest first. None is any type."""
    return [Citing(*row) for row in graph.value("code/citations", type=entry_type)]


def written_on(graph: Graph, entry_ids: Iterable[str]) -> list[WrittenOn]:
    return [WrittenOn(*row) for row in graph.value("code/origins", ids=sorted(entry_ids))]
