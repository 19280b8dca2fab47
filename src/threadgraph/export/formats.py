"""`export`: a part of the graph as text in one of several formats."""

from collections.abc import Callable

from threadgraph.errors import InputError
from threadgraph.export import diagrams, graphml, page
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
    "html": page.render,
}
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000
_WITH_BODIES = ("graphml", "json", "html")


def export(workspace: Workspace, name: str, scope: subgraphs.Scope) -> str:
    if name not in _RENDERERS:
        raise InputError(f"The format must be one of {', '.join(_RENDERERS)}, not {name[:80]!r}.")
    subgraph = subgraphs.collect(workspace, scope, whole=name in _WITH_BODIES)
    if subgraph.truncated:
        workspace.notify(f"The export stops at {scope.limit:,} nodes. Raise --limit for the rest.")
    text = _RENDERERS[name](subgraph)
    is_large = len(subgraph.edges) > _MERMAID_EDGES or len(text) > _MERMAID_CHARACTERS
    if name == "mermaid" and is_large:
        workspace.notify(
            f"This is more than Mermaid draws by default ({_MERMAID_EDGES} edges, "
            f"{_MERMAID_CHARACTERS:,} characters). Try --overview, --thread or --limit."
        )
    return text
