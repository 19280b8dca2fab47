"""GraphML, for Gephi, yEd, Cytoscape and networkx."""

import io
import json
import re
from typing import Any

from threadgraph.results.answers import Subgraph

# XML cannot hold these at all, even as character references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render(subgraph: Subgraph) -> str:
    import networkx  # type: ignore[import-untyped]

    graph = networkx.MultiDiGraph(id="threadgraph")
    for node in subgraph.nodes:
        # A record or a symbol has a `kind` of its own, which must not hide what it is.
        own = {f"{node.kind}_kind" if k == "kind" else k: v for k, v in node.properties.items()}
        graph.add_nodes_from([(node.id, _data({"kind": node.kind, "label": node.label} | own))])
    for number, edge in enumerate(subgraph.edges):
        data = _data(edge.model_dump(include={"type", "why", "weight"}) | edge.properties)
        graph.add_edge(edge.source, edge.target, f"e{number}", **data)
    networkx.write_graphml_xml(graph, file := io.BytesIO(), infer_numeric_types=True)
    # What XML forbids is spelt out. A bare carriage return would be read as a line feed.
    text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], file.getvalue().decode())
    return text.replace("\r", "&#13;")


def _data(values: dict[str, Any]) -> dict[str, Any]:
    """GraphML has only text, numbers and booleans, so any other value becomes JSON text."""
    return {
        key: each if isinstance(each, str | int | float) else json.dumps(each, ensure_ascii=False)
        for key, each in values.items()
        if each != ""
    }
