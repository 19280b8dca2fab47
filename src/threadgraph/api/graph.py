"""The verbs that walk and query the graph."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from threadgraph.api.base import Verbs
from threadgraph.api.verbs import LOCAL, Choices, LocalPath, verb
from threadgraph.errors import InputError
from threadgraph.results.answers import Analysis, AnalysisList, Paths, Related, Subgraph, Table
from threadgraph.storage.falkordb import dump
from threadgraph.storage.falkordb.dump import FalkorExport
from threadgraph.text.messages import Arg, message
from threadgraph.values import choices, limits

if TYPE_CHECKING:
    from threadgraph.graph.code_targets import CodeTargets
    from threadgraph.graph.subgraphs import Scope


class GraphVerbs(Verbs):
    @verb(
        "read",
        "auth-redesign api-design",
        "thread:api entity:Redis --via references,contains --all",
        tool=True,
    )
    def path(
        self,
        a: str,
        b: str,
        *,
        via: Sequence[str] | str | None = None,
        max_hops: int = limits.PATH_HOPS,
        all: bool = False,
    ) -> Paths:
        """Show how two things are connected, and why each hop exists.

        Args:
            b: The other end, named in the same way.
            max_hops: The longest path to look for.
            all: Show every path that is as short.
        """
        from threadgraph.graph import paths

        types, hops = paths.edge_types(via), paths.check_hops("path length", max_hops)
        self._catch_up()
        return paths.find_paths(
            self._graph, a, b, via=types, max_hops=hops, every=all, notify=self._store.notify
        )

    @verb("read", "api-design --depth 3 --kind thread", "api-design --suggest", paged="results")
    def related(
        self,
        a: str,
        *,
        depth: int = 2,
        via: Sequence[str] | str | None = None,
        kind: Annotated[str | None, Choices(choices.NODE_KINDS)] = None,
        limit: int = 20,
        suggest: bool = False,
    ) -> Related:
        """Rank what is near a thread, an entry, an entity or a file.

        Args:
            depth: How many hops to look.
            kind: Show only this: thread, entry, file, entity, fact or record.
            suggest: Find threads that are alike but not linked.
        """
        from threadgraph.graph import paths, related

        types, hops = paths.edge_types(via), paths.check_hops("depth", depth)
        kind, limit = related.check_kind(kind), limits.check_count("limit", limit)
        self._catch_up()
        if suggest:
            from threadgraph.graph import similarity

            enricher, notify = self._workspace.enricher, self._store.notify
            return similarity.suggest(self._graph, enricher, a, limit=limit, notify=notify)
        return related.neighbourhood(self._graph, a, depth=hops, via=types, kind=kind, limit=limit)

    @verb("read", command=False)
    def subgraph(
        self,
        *,
        around: str | None = None,
        thread: str | None = None,
        depth: int = 1,
        overview: bool = False,
        limit: int | None = None,
        nodes: Sequence[str] | None = None,
        coupling: bool = False,
        days: float | None = None,
    ) -> Subgraph:
        """Give the nodes and edges of the whole graph, or of a part of it.

        Args:
            limit: At most this many nodes, nearest first, or pairs of coupling.
            nodes: Exactly these ids, and the edges among them.
        """
        from threadgraph.graph import subgraphs

        scope = subgraphs.Scope(around, thread, depth, overview, limit, nodes, coupling, days)
        return subgraphs.collect(self._graph, self._ready(scope))

    @verb(
        "cypher",
        "'MATCH (t:Thread {status: $status}) RETURN t.topic' --param status=OPEN",
        paged="rows",
        tool=True,
    )
    def cypher(
        self,
        query: str,
        *,
        params: Mapping[str, Any] | None = None,
        timeout: float = limits.CYPHER_SECONDS,
    ) -> Table:
        """Run a read-only Cypher query.

        Args:
            query: The query. An opening comment such as `// $days = 14` sets a default.
        """
        from threadgraph.graph import analyses
        from threadgraph.storage.falkordb import raw

        values = analyses.defaults(limits.check_query(query)) | dict(params or {})
        self._catch_up_with_code()
        return raw.run(self._graph, query, values, timeout)

    @verb("read", command=False)
    def analyses(self, *, built_in_only: Annotated[bool, LOCAL] = False) -> AnalysisList:
        """List the analyses."""
        from threadgraph.graph import analyses

        found = analyses.available(None if built_in_only else self._store.layout.analyses)
        return AnalysisList(analyses=list(found.values()))

    def analysis(self, name: str, *, source: str | None = None) -> Analysis:
        """An analysis with its parameters and its Cypher.

        Args:
            name: Its name.
            source: The Cypher of a new one.
        """
        from threadgraph.graph import analyses

        if source is not None:
            return analyses.parse(name, limits.check_query(source))
        return analyses.named(name, self._store.layout.analyses)

    @verb(
        "read",
        "",
        "stalled --param days=30",
        "experts src/auth.py",
        "hotspots src --param days=365",
        "decisions --show",
        paged="rows",
    )
    def analyze(
        self,
        name: str | Analysis,
        *,
        params: Mapping[str, Any] | None = None,
        limit: int | None = None,
        timeout: float = limits.CYPHER_SECONDS,
        built_in_only: Annotated[bool, LOCAL] = False,
    ) -> Table:
        """Run an analysis, such as owners, hotspots or the decision log.

        Args:
            name: The analysis. A name is never read as a path.
        """
        from threadgraph.graph import analyses

        if isinstance(name, str):
            name = analyses.named(name, None if built_in_only else self._store.layout.analyses)
        self._catch_up_with_code()
        enricher, code = self._workspace.enricher, self._code_targets()
        return analyses.run(
            self._graph, enricher, code, name, params or {}, limit=limit, seconds=timeout
        )

    @verb(
        "read",
        "--format graphml --output all.graphml",
        "--thread api-design --format mermaid",
        "--coupling --days 365 --output coupling.graphml",
    )
    def export(
        self,
        format: Annotated[str | None, Choices(choices.EXPORT_FORMATS)] = None,
        *,
        output: LocalPath = None,
        around: str | None = None,
        thread: str | None = None,
        depth: int = 1,
        overview: bool = False,
        limit: int | None = None,
        private: Annotated[bool, LOCAL] = False,
        decisions: bool = False,
        coupling: bool = False,
        days: float | None = None,
    ) -> str:
        """Write the graph, or a part of it, for another tool to draw or analyse.

        Args:
            format: graphml, dot, mermaid, json or html. Else as the output's name ends, or json.
            output: Write this file.
            limit: At most this many nodes, nearest first, or pairs of coupling.
            private: Also private conversations, and the facts made of them.
            decisions: The decision log instead, as one page of HTML.
        """
        from threadgraph.decisions import log
        from threadgraph.graph import subgraphs
        from threadgraph.graph.export import formats

        scope = subgraphs.Scope(around, thread, depth, overview, limit, None, coupling, days)
        scope = self._ready(scope)
        path = Path(output) if output else None
        if decisions:
            from threadgraph.graph.export import decision_log

            if scope != subgraphs.Scope() or (format or "html").lower() != "html":
                raise InputError(message(Arg("decisions"), " gives all of them, as HTML only."))
            root = self._workspace.project_root()
            page = decision_log.render([*log.whole(self._graph, root)], root.name)
            return formats.saved(page, path)
        if scope == subgraphs.Scope(limit=limit):
            self._code_targets().warn_of_unread_diffs()
        return formats.export(self._graph, format, scope, path, self._store.notify, private=private)

    @verb("local", "--output falkordb-data")
    def export_falkordb(self, output: LocalPath = None) -> FalkorExport:
        """Write Cypher that loads the graph, without private conversations, into an empty FalkorDB.

        Args:
            output: The folder for import.cypher.
        """
        from threadgraph.graph import subgraphs
        from threadgraph.graph.export import privacy
        from threadgraph.storage.falkordb import walking

        self._catch_up_with_code()
        hidden = walking.private_handles(self._graph)
        made = dump.render(privacy.collect(self._graph, subgraphs.Scope(), hidden, whole=True))
        if output is not None:
            made.save(output)
        return made

    def _ready(self, scope: "Scope") -> "Scope":
        """Catch up for a part of the graph, and settle which code its coupling is around."""
        self._catch_up_with_code()
        if not scope.coupling:
            return scope
        code = self._code_targets()
        code.warn_of_missing_commits()
        return replace(scope, around=code.target(scope.around) if scope.around else None)

    def _code_targets(self) -> "CodeTargets":
        """Only a store that has the commits is told what the repository holds."""
        from threadgraph.code.checkout import Checkout
        from threadgraph.graph.code_targets import CodeTargets

        has_history = self._graph.counts().nodes["Commit"] > 0
        code = self._store.code_repository() if has_history else None
        checkout = Checkout.of(code, self.threads_dir)
        folder = self._workspace.settings.working_dir
        return CodeTargets(self._graph, checkout, folder, self._store.notify)
