"""How far the graph has the commits' diffs. Every read asks, so this loads no parser."""

import json

from threadgraph.domain import sources
from threadgraph.git import index
from threadgraph.git.repository import Repository
from threadgraph.storage.falkordb import symbol_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync.store import Store
from threadgraph.symbols import languages

SMALL = 200


def is_current(graph: Graph) -> bool:
    """Whether the graph has the symbols of all the commits that it has."""
    state = state_of(graph)
    return bool(state) and symbol_queries.progress(graph).read_at == state


def head_of(graph: Graph) -> str:
    """The newest commit that the graph has, if it has the history."""
    return state_of(graph).partition(" ")[0]


def unread(store: Store) -> int:
    """How many commits are waiting."""
    if not readable(store) or is_current(store.graph):
        return 0
    return symbol_queries.progress(store.graph).unread


def is_quickly_done(store: Store) -> bool:
    """Whether the repository is so small that a question need not wait for the background."""
    if store.graph.counts().nodes["Commit"] > SMALL or not (repository := readable(store)):
        return False
    files = [] if is_current(store.graph) else index.tracked(repository)
    return sum(map(languages.is_source, files)) <= SMALL


def state_of(graph: Graph) -> str:
    """It names the commits that the graph has, and starts with the hash of the newest."""
    return str(json.loads(graph.head().sources).get(sources.COMMIT, ""))


def readable(store: Store) -> Repository | None:
    """A partial clone lacks the old versions of its files."""
    repository = store.code_repository() if state_of(store.graph) else None
    return (
        repository
        if repository and repository.has_git and not repository.partial_filter()
        else None
    )
