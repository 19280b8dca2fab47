"""GraphML, for Gephi, yEd, Cytoscape and networkx."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from threadgraph.domain.answers import Subgraph

_TYPES = {bool: "boolean", int: "long", float: "double"}
# XML cannot hold these at all, even as character references.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MARKUP = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_IN_TEXT = str.maketrans(_MARKUP)
_IN_ATTRIBUTE = str.maketrans(_MARKUP | {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def render(subgraph: Subgraph) -> str:
    return "".join(f"{line}\n" for line in _lines(subgraph))


def _lines(subgraph: Subgraph) -> Iterator[str]:
    # A record has a `kind` of its own, which must not hide that it is a record.
    nodes = [
        {"kind": node.kind, "label": node.label}
        | {"record_kind" if key == "kind" else key: value for key, value in node.properties.items()}
        for node in subgraph.nodes
    ]
    edges = [edge.model_dump(include={"type", "why", "weight"}) for edge in subgraph.edges]
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield from _keys("node", nodes)
    yield from _keys("edge", edges)
    yield '  <graph id="threadgraph" edgedefault="directed">'
    for node, values in zip(subgraph.nodes, nodes, strict=True):
        yield f"    <node id={_quoted(node.id)}>"
        yield from _data("node", values)
        yield "    </node>"
    for number, (edge, values) in enumerate(zip(subgraph.edges, edges, strict=True)):
        ends = f"source={_quoted(edge.source)} target={_quoted(edge.target)}"
        yield f'    <edge id="e{number}" {ends}>'
        yield from _data("edge", values)
        yield "    </edge>"
    yield "  </graph>"
    yield "</graphml>"


def _keys(owner: str, rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    types = {name: _TYPES.get(type(value), "string") for row in rows for name, value in row.items()}
    for name, kind in types.items():
        yield f'  <key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'


def _data(owner: str, values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if text := value if isinstance(value, str) else json.dumps(value, ensure_ascii=False):
            yield f'      <data key="{owner}_{name}">{_legal(text).translate(_IN_TEXT)}</data>'


def _quoted(text: str) -> str:
    return f'"{_legal(text).translate(_IN_ATTRIBUTE)}"'


def _legal(text: str) -> str:
    """Spelt out, so that two ids which differ only there stay different."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
