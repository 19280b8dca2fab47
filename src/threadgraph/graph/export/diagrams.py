"""DOT and Mermaid: the graph as a picture, with names and no bodies."""

import math
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from threadgraph.decision_rules import standing
from threadgraph.results.answers import GraphEdge, GraphNode, Subgraph
from threadgraph.text import extracts

_LABELLED_EDGES = 60
_LAYERED_EDGES = 300
# Mermaid obeys "direction TB" wherever it stands, even between quotes.
_MERMAID_MARK = re.compile(r"[!-&*+;-@\[-^`{-~]|:(?! )|\b_|_\b|_(?=_)|(?<=_)_|(?<=direction) ")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


class _Look(NamedTuple):
    fill: str
    dot_shape: str
    mermaid_shape: str


_LOOKS = {
    "thread": _Look("#bfdbfe", "folder", "[[{}]]"),
    "entry": _Look("#f1f5f9", "box", "[{}]"),
    "record": _Look("#fbcfe8", "box", "[{}]"),
    "file": _Look("#bbf7d0", "note", "[/{}/]"),
    "fact": _Look("#fef08a", "box", "({})"),
    "entity": _Look("#ddd6fe", "ellipse", "([{}])"),
    "person": _Look("#fed7aa", "ellipse", "(({}))"),
    "symbol": _Look("#a5f3fc", "component", "[{}]"),
}
_EDGE_COLOURS = {
    "SUPERSEDES": "#dc2626",
    "AMENDS": "#d97706",
    "REFERENCES": "#2563eb",
    "CITES": "#16a34a",
}


def dot(subgraph: Subgraph) -> str:
    return "".join(f"{line}\n" for line in _dot_lines(subgraph))


def mermaid(subgraph: Subgraph) -> str:
    return "".join(f"{line}\n" for line in _mermaid_lines(subgraph))


def _dot_lines(subgraph: Subgraph) -> Iterator[str]:
    yield "digraph threadgraph {"
    # Laying out layers takes minutes once many edges cross.
    is_large = len(subgraph.edges) > _LAYERED_EDGES
    yield f"  graph [{'layout=sfdp, overlap=false' if is_large else 'rankdir=LR'}];"
    yield "  graph [outputorder=edgesfirst];"
    yield '  node [style=filled, color="#64748b", fontname=Helvetica, fontsize=11];'
    yield "  edge [fontname=Helvetica, fontsize=9];"
    for node in subgraph.nodes:
        look = _LOOKS[node.kind]
        label = "\\n".join(map(_dot_text, textwrap.wrap(_name(node), 30)))
        style = f'shape={look.dot_shape}, fillcolor="{look.fill}", class={node.kind}'
        yield f'  {_dot_id(node.id)} [label="{label}", {style}];'
    for edge in subgraph.edges:
        colour = _EDGE_COLOURS.get(edge.type, "#94a3b8")
        caption = "label" if len(subgraph.edges) <= _LABELLED_EDGES else "tooltip"
        ends = f"{_dot_id(edge.source)} -> {_dot_id(edge.target)}"
        width = 1 + math.log2(edge.weight) / 2
        weighed = f", weight={edge.weight}, penwidth={width:.1f}" if edge.weight > 1 else ""
        yield f'  {ends} [{caption}="{_caption(edge)}", color="{colour}"{weighed}];'
    yield "}"


def _dot_id(node_id: str) -> str:
    return '"' + _printable(node_id).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _dot_text(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _mermaid_lines(subgraph: Subgraph) -> Iterator[str]:
    yield "flowchart LR"
    names: dict[str, str] = {}
    taken: set[str] = set()
    for node in subgraph.nodes:
        # After a colon or a hyphen, Mermaid would read a word such as `end` as a keyword.
        name = re.sub(r"[^A-Za-z0-9]", "_", node.id)
        while name in taken:
            name += f"_{len(taken)}"
        names[node.id] = name
        taken.add(name)
        shape = _LOOKS[node.kind].mermaid_shape.format(f'"{_mermaid_text(_name(node))}"')
        yield f"  {name}{shape}:::{node.kind}"
    for edge in subgraph.edges:
        yield f'  {names[edge.source]} -->|"{_caption(edge)}"| {names[edge.target]}'
    for kind in dict.fromkeys(node.kind for node in subgraph.nodes):
        yield f"  classDef {kind} fill:{_LOOKS[kind].fill},stroke:#64748b,color:#0f172a"


def _mermaid_text(text: str) -> str:
    """Every mark that Mermaid, markdown or HTML might act on goes as its code."""
    return _MERMAID_MARK.sub(lambda found: f"#{ord(found[0])};", text)


def _name(node: GraphNode) -> str:
    return _printable(
        extracts.shorten(node.label or node.id, 80) + standing.mark_of(node.properties)
    )


def _caption(edge: GraphEdge) -> str:
    return f"{edge.type} ×{edge.weight}" if edge.weight > 1 else edge.type


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
