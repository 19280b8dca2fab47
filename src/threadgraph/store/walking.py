"""Stepping along edges. Nodes go by the engine's internal ids, which last for one walk only."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from threadgraph.model.answers import GraphNode
from threadgraph.store.graph import Graph, batches
from threadgraph.text import extracts

EDGE_TYPES = (
    "SUPERSEDES",
    "REFERENCES",
    "CONTAINS",
    "FOLLOWED_BY",
    "ASSERTS",
    "SUBJECT",
    "OBJECT",
    "CITES",
)
"""Most telling first."""


class Step(NamedTuple):
    near: int
    far: int
    far_id: str
    type: str
    is_outward: bool

    @property
    def edge(self) -> tuple[int, str, int]:
        """Source, type and target."""
        return (
            (self.near, self.type, self.far)
            if self.is_outward
            else (self.far, self.type, self.near)
        )


def steps(graph: Graph, nodes: Sequence[int], via: Collection[str]) -> list[Step]:
    found = (
        graph.value("traverse/steps", nodes=batch, via=list(via)) for batch in batches(nodes, 2000)
    )
    return [Step(*row) for rows in found for row in rows]


def describe_nodes(graph: Graph, nodes: Iterable[int]) -> dict[int, GraphNode]:
    return {
        handle: GraphNode(id=node_id, kind=label.lower(), label=extracts.shorten(name, 120))
        for handle, node_id, label, name in graph.value(
            "traverse/describe_nodes", nodes=list(nodes)
        )
    }


def reasons(graph: Graph, edges: Iterable[tuple[int, str, int]]) -> dict[tuple[int, str, int], str]:
    rows = graph.value("traverse/describe_edges", edges=list(edges))
    return {(source, kind, target): why for source, kind, target, why in rows}
