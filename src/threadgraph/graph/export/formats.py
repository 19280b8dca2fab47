"""`export`: a part of the graph as text in one of several formats."""

from collections.abc import Callable
from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.graph import coupling, naming, subgraphs
from threadgraph.graph.export import diagrams, graphml, page, privacy
from threadgraph.results.answers import Subgraph
from threadgraph.storage.falkordb import walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files
from threadgraph.text.controls import inert, inert_json
from threadgraph.text.messages import Arg, message
from threadgraph.text.notices import Notify
from threadgraph.values import choices


def _json(subgraph: Subgraph) -> str:
    return inert_json(subgraph.model_dump_json(indent=2)) + "\n"


_IN_ORDER = (graphml.render, diagrams.dot, diagrams.mermaid, _json, page.render)
RENDERERS: dict[str, Callable[[Subgraph], str]] = dict(
    zip(choices.EXPORT_FORMATS, _IN_ORDER, strict=True)
)
_MERMAID_EDGES, _MERMAID_CHARACTERS = 500, 50_000
_OTHER_SUFFIXES = {"": "json", "txt": "json", "gv": "dot", "mmd": "mermaid", "htm": "html"}
_WITH_BODIES = ("graphml", "json", "html")


def export(
    graph: Graph,
    named: str | None,
    scope: subgraphs.Scope,
    output: Path | None,
    notify: Notify,
    *,
    private: bool,
) -> str:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    name = named.lower() if named else _OTHER_SUFFIXES.get(suffix, suffix)
    if name not in RENDERERS:
        raise InputError(f"The format must be one of {', '.join(RENDERERS)}, not {name[:80]!r}.")
    hidden = set() if private else walking.private_handles(graph)
    subgraph = privacy.collect(graph, scope, hidden, whole=name in _WITH_BODIES)
    if scope.thread is not None and name in _WITH_BODIES:
        subgraph = _limited(graph, subgraph, scope, notify, is_a_page=name == "html")
    if hidden:
        notify(message("Private conversations are left out. ", Arg("private", True), " adds them."))
    if subgraph.truncated:
        pairs = sum(edge.type == coupling.CHANGES_WITH for edge in subgraph.edges)
        size = f"{pairs:,} pairs" if scope.coupling else f"{scope.limit:,} nodes"
        stop = f"The export stops at {size}. Raise "
        notify(message(stop, Arg("limit"), " for the rest."))
    text = RENDERERS[name](subgraph)
    text = text if name == "html" else inert(text)
    is_large = len(subgraph.edges) > _MERMAID_EDGES or len(text) > _MERMAID_CHARACTERS
    if name == "mermaid" and is_large:
        problem = (
            f"This is more than Mermaid draws by default ({_MERMAID_EDGES} edges, "
            f"{_MERMAID_CHARACTERS:,} characters). Try "
        )
        notify(message(problem, Arg("overview"), ", ", Arg("thread"), " or ", Arg("limit"), "."))
    return saved(text, output)


def _limited(
    graph: Graph, subgraph: Subgraph, scope: subgraphs.Scope, notify: Notify, *, is_a_page: bool
) -> Subgraph:
    """HTML gets shared, so it drops other threads' text. Other formats keep it, and warn."""
    thread = naming.thread(graph, scope.thread or "")
    if is_a_page and scope.depth <= 1:
        return privacy.of_thread_alone(subgraph, thread.id)
    topics = (n.properties.get("thread_topic") for n in subgraph.nodes if n.kind == "entry")
    if others := sum(f"thread:{topic}" != thread.id for topic in topics):
        problem = f"This also holds the text of {others:,} linked entries of other threads. "
        notify(message(problem, Arg("depth"), " 0 leaves them out."))
    return subgraph


def saved(text: str, output: Path | None) -> str:
    if output:
        with files.translating_errors(output):
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_bytes(text.encode())
    return text
