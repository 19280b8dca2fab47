"""The verbs that walk and query the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

from threadgraph.library.base import Verbs
from threadgraph.model import limits
from threadgraph.model.answers import Paths, Subgraph, Table
from threadgraph.store import raw
from threadgraph.traverse import paths, subgraphs


class GraphVerbs(Verbs):
    def path(
        self,
        a: str,
        b: str,
        *,
        via: str | Sequence[str] | None = None,
        max_hops: int = limits.PATH_HOPS,
        all: bool = False,
    ) -> Paths:
        """The shortest way between two threads, entries, entities or files, or `all` as short."""
        types, hops = paths.edge_types(via), paths.check_hops("path length", max_hops)
        return paths.find_paths(self._current(), a, b, via=types, max_hops=hops, every=all)

    def subgraph(
        self,
        *,
        around: str | None = None,
        thread: str | None = None,
        depth: int = 1,
        overview: bool = False,
        limit: int | None = None,
        nodes: Sequence[str] | None = None,
    ) -> Subgraph:
        """The whole graph, or what is within `depth` hops of a node or of a thread's entries.

        An `overview` has only threads, joined by the links between their entries. `limit` counts
        nodes, and keeps the nearest. `nodes` picks exactly those ids, and the edges among them.
        """
        scope = subgraphs.Scope(around, thread, depth, overview, limit, nodes)
        return subgraphs.collect(self._current(), scope)

    def cypher(
        self,
        query: str,
        *,
        params: Mapping[str, Any] | None = None,
        timeout: float = limits.CYPHER_SECONDS,
    ) -> Table:
        """Run a read-only Cypher query, for at most `timeout` seconds."""
        return raw.run(self._current().graph, query, params or {}, timeout)
