"""`export`: a part of the graph as text in one of several formats."""

from collections.abc import Callable

from threadgraph.errors import InputError
from threadgraph.export import diagrams, graphml
from threadgraph.model.answers import Subgraph
from threadgraph.traverse import subgraphs
from threadgraph.workspace import Workspace


def _json(subgraph: Subgraph) -> str:
    return subgraph.model_dump_json(indent=2) + "\n"


_RENDERERS: dict[str, Callable[[Subgraph], str]] = {
    "graphml": graphml.render,
    "dot": diagrams.dot,
    "mermaid": diagrams.mermaid,
    "json": _json,
}
_WITH_BODIES = ("graphml", "json")


def export(workspace: Workspace, name: str, scope: subgraphs.Scope) -> str:
    if name not in _RENDERERS:
        raise InputError(f"The format must be one of {', '.join(_RENDERERS)}, not {name[:80]!r}.")
    subgraph = subgraphs.collect(workspace, scope, whole=name in _WITH_BODIES)
    if subgraph.truncated:
        workspace.notify(f"The export stops at {scope.limit:,} nodes. Raise --limit for the rest.")
    if name == "mermaid" and len(subgraph.edges) > diagrams.MERMAID_EDGES:
        workspace.notify(
            f"Mermaid draws at most {diagrams.MERMAID_EDGES} edges unless configured otherwise, "
            f"and this has {len(subgraph.edges):,}. Try --overview, --thread or --around."
        )
    return _RENDERERS[name](subgraph)
