"""The verbs that walk and query the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

from threadgraph.library.base import Verbs
from threadgraph.model import limits
from threadgraph.model.answers import Paths, Table
from threadgraph.store import raw
from threadgraph.traverse import paths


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

    def cypher(
        self,
        query: str,
        *,
        params: Mapping[str, Any] | None = None,
        timeout: float = limits.CYPHER_SECONDS,
    ) -> Table:
        """Run a read-only Cypher query, for at most `timeout` seconds."""
        return raw.run(self._current().graph, query, params or {}, timeout)
