"""The verbs that walk and query the graph."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from threadgraph.export import falkordb, formats
from threadgraph.export.falkordb import FalkorExport
from threadgraph.library.base import Verbs
from threadgraph.model import limits
from threadgraph.model.answers import Analysis, AnalysisList, Paths, Related, Subgraph, Table
from threadgraph.store import raw
from threadgraph.traverse import analyses, paths, related, subgraphs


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

    def related(
        self,
        a: str,
        *,
        depth: int = 2,
        via: str | Sequence[str] | None = None,
        kind: str | None = None,
        limit: int = 20,
        suggest: bool = False,
    ) -> Related:
        """What is within `depth` hops, closest first, or with `suggest` like threads not linked."""
        types, hops = paths.edge_types(via), paths.check_hops("depth", depth)
        kind, limit = related.check_kind(kind), limits.check_count("limit", limit)
        if suggest:
            from threadgraph.traverse import likeness

            return likeness.suggest(self._current(), a, limit=limit)
        return related.neighbourhood(
            self._current(), a, depth=hops, via=types, kind=kind, limit=limit
        )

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
        """Run a read-only Cypher query, for at most `timeout` seconds.

        An opening comment such as `// $days = 14` gives a parameter its default.
        """
        values = analyses.defaults(limits.check_query(query)) | dict(params or {})
        return raw.run(self._current().graph, query, values, timeout)

    def analyses(self, *, built_in_only: bool = False) -> AnalysisList:
        """Ours, and the `.cypher` files in the store's analyses folder."""
        found = analyses.available(self._workspace, built_in_only=built_in_only)
        return AnalysisList(analyses=list(found.values()))

    def analysis(self, name: str, *, source: str | None = None) -> Analysis:
        """An analysis with its parameters and its Cypher, which `source` gives for a new one."""
        if source is not None:
            return analyses.parse(name, limits.check_query(source))
        return analyses.named(self._workspace, name, built_in_only=False)

    def analyze(
        self,
        name: str | Analysis,
        *,
        params: Mapping[str, Any] | None = None,
        limit: int | None = None,
        timeout: float = limits.CYPHER_SECONDS,
        built_in_only: bool = False,
    ) -> Table:
        """Run an analysis. A name is never read as a path."""
        if isinstance(name, str):
            name = analyses.named(self._workspace, name, built_in_only=built_in_only)
        return analyses.run(self._current(), name, params or {}, limit=limit, seconds=timeout)

    def export(
        self,
        format: str | None = None,
        *,
        output: str | os.PathLike[str] | None = None,
        around: str | None = None,
        thread: str | None = None,
        depth: int = 1,
        overview: bool = False,
        limit: int | None = None,
    ) -> str:
        """A `subgraph` as graphml, dot, mermaid, json or html, also written to any `output`.

        Without a format, it is the one that the name of `output` ends in, or else json.
        """
        scope = subgraphs.Scope(around, thread, depth, overview, limit)
        return formats.export(self._current(), format, scope, Path(output) if output else None)

    def export_falkordb(self, output: str | os.PathLike[str] | None = None) -> FalkorExport:
        """Cypher that makes this graph in an empty FalkorDB, also saved in any `output` folder."""
        made = falkordb.render(subgraphs.collect(self._current(), subgraphs.Scope(), whole=True))
        if output is not None:
            made.save(output)
        return made
