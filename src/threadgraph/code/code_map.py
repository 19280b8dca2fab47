"""`code_map`: each text file of HEAD, with its size and what is on record about it."""

from functools import lru_cache

from threadgraph.code import file_decisions
from threadgraph.code.source import Source
from threadgraph.errors import InputError
from threadgraph.git import objects
from threadgraph.results.answers import Table
from threadgraph.results.source_code import CodeMap, MappedFile
from threadgraph.storage.falkordb import code_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import times

_MOST_DAYS = 36_500
_line_counts = lru_cache(maxsize=4)(objects.line_counts)


def of(graph: Graph, source: Source, days: int | None) -> CodeMap:
    """A store's files are left out, as they are not code."""
    if days is not None and not 0 < days <= _MOST_DAYS:
        raise InputError(f"The days must be from 1 to {_MOST_DAYS:,}, not {days}.")
    repository, head = source.checkout.repository, source.checkout.head
    files = {
        path: MappedFile(path=path, lines=lines)
        for path, lines in _line_counts(repository, head).items()
        if path in source.paths
    }
    for path, commits, explained, latest in code_queries.file_changes(graph, days):
        if file := files.get(path):
            file.commits, file.explained, file.changed = commits, explained, times.to_text(latest)
    cited = file_decisions.by_path(graph, repository)
    in_force = file_decisions.in_force(graph, sorted(set().union(*cited.values()))).keys()
    for path in cited.keys() & files.keys():
        files[path].decisions = len(in_force & cited[path])
    return CodeMap(files=[*files.values()])


def add_owners(found: CodeMap, owners: Table) -> None:
    rows = (dict(zip(owners.columns, row, strict=True)) for row in owners.rows)
    by_path = {row["code"]: (row["owner"], row["share"]) for row in rows}
    for file in found.files:
        file.owner, file.share = by_path.get(file.path, (None, None))
