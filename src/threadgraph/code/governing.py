"""The standing decisions about some files. It runs on each tool call, so git is seldom asked."""

import contextlib
import posixpath
from collections.abc import Sequence
from functools import lru_cache

from threadgraph.code.history import History
from threadgraph.domain import standing, times
from threadgraph.domain.nodes import Entry
from threadgraph.errors import GitError
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.git import Repository


def decisions(
    graph: Graph, code: Repository | None, paths: Sequence[str]
) -> list[tuple[Entry, str]]:
    """Each with one of the paths, which are from the root. The newest come first."""
    cited = code_queries.decided_paths(graph) if paths else {}
    today = _names_today(code, code.position(), tuple(cited)) if code and cited else {}
    # A decision about a top folder such as src/ says little of any one file.
    wanted = {f: path for path in paths for f in _folders(path) if "/" in f}
    wanted |= {path: path for path in paths}
    about = {
        key: wanted[name]
        for path, keys in cited.items()
        if (name := today.get(path, path).rstrip("/")) in wanted
        for key in keys
    }
    found = [
        (entry, about[key])
        for key, entry in thread_queries.entries(graph, list(about)).items()
        if entry.standing in standing.IN_FORCE
    ]
    return sorted(found, key=lambda pair: -(times.parse(pair[0].timestamp) or 0))


@lru_cache(maxsize=16)
def _names_today(code: Repository, _position: str, cited: tuple[str, ...]) -> dict[str, str]:
    with contextlib.suppress(GitError):
        if history := History.of(code):
            return history.names_today(cited)
    return {}


def _folders(path: str) -> list[str]:
    parent = posixpath.dirname(path)
    return [parent, *_folders(parent)] if parent.strip("/") else []
