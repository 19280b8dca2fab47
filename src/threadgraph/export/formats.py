"""`export`: a part of the graph as text in one of several formats."""

from collections.abc import Callable
from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.export import diagrams, graphml, page
from threadgraph.mirror import files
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
_OTHER_SUFFIXES = {"": "json", "txt": "json", "gv": "dot", "mmd": "mermaid", "htm": "html"}
_WITH_BODIES = ("graphml", "json", "html")


def export(
    workspace: Workspace, named: str | None, scope: subgraphs.Scope, output: Path | None
) -> str:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    name = named.lower() if named else _OTHER_SUFFIXES.get(suffix, suffix)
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
    if output:
        with files.translating_errors(output):
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_bytes(text.encode())
    return text
