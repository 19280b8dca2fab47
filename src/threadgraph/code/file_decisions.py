"""The standing decisions about some files. It runs on each tool call, so git is seldom asked."""

import posixpath
from collections.abc import Sequence
from functools import lru_cache

from threadgraph.code.checkout import Checkout
from threadgraph.decision_rules import standing
from threadgraph.git.repository import Repository
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import code_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import times


def decisions(
    graph: Graph, code: Repository | None, paths: Sequence[str]
) -> list[tuple[Entry, str]]:
    """The decisions in force about these paths, newest first, each with the path it is about."""
    # A decision about a top folder such as src/ says little of any one file.
    wanted = {f: path for path in paths for f in _folders(path) if "/" in f}
    wanted |= {path: path for path in paths}
    cited = by_path(graph, code) if paths else {}
    about = {key: wanted[path] for path, keys in cited.items() if path in wanted for key in keys}
    found = [(entry, about[key]) for key, entry in in_force(graph, list(about)).items()]
    return sorted(found, key=lambda pair: -(times.parse(pair[0].timestamp) or 0))


def by_path(graph: Graph, code: Repository | None) -> dict[str, list[str]]:
    """The keys of the decisions that cite each file, by today's path, whatever their standing."""
    cited, found = code_queries.decided_paths(graph), dict[str, list[str]]()
    today = _names_today(code, code.position(), tuple(cited)) if code and cited else {}
    for path, keys in cited.items():
        found.setdefault(today.get(path, path).rstrip("/"), []).extend(keys)
    return found


def in_force(graph: Graph, keys: Sequence[str]) -> dict[str, Entry]:
    found = thread_queries.entries(graph, keys)
    return {key: entry for key, entry in found.items() if entry.standing in standing.IN_FORCE}


@lru_cache(maxsize=16)
def _names_today(code: Repository, _position: str, cited: tuple[str, ...]) -> dict[str, str]:
    checkout = Checkout.of(code)
    return checkout.names_today(cited) if checkout else {}


def _folders(path: str) -> list[str]:
    parent = posixpath.dirname(path)
    return [parent, *_folders(parent)] if parent.strip("/") else []
