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
    return [
        Step(near, far, kind, is_outward)
        for rows in found
        for near, kind, is_outward, ends in rows
        for far in ends
    ]


def degrees(graph: Graph, nodes: Sequence[int], via: Collection[str]) -> dict[int, int]:
    found = (
        graph.value("traverse/degrees", nodes=batch, via=list(via))
        for batch in batches(nodes, 2000)
    )
    return {node: edges for rows in found for node, edges in rows}


def describe_nodes(
    graph: Graph, nodes: Iterable[int], *, whole: bool = False
) -> dict[int, GraphNode]:
    """In the order given. `whole` adds the long properties, such as an entry's body."""
    return {
        handle: GraphNode(
            id=node_id,
            kind=label.lower(),
            label=extracts.shorten(name, 120),
            properties={key: value for key, value in properties.items() if value is not None},
        )
        for batch in batches(list(nodes), 1000)
        for handle, node_id, label, name, properties in graph.value(
            "traverse/describe_nodes", nodes=batch, whole=whole
        )
        if node_id
    }


def edges_among(graph: Graph, nodes: Collection[int]) -> list[tuple[int, str, int, str]]:
    """Source, type, target, and the mention or quote."""
    return [
        (source, kind, target, why)
        for batch in batches(list(nodes), 2000)
        for source, kind, target, why in graph.value("traverse/edges_from", nodes=batch)
        if target in nodes
    ]


def reasons(graph: Graph, edges: Iterable[tuple[int, str, int]]) -> dict[tuple[int, str, int], str]:
    rows = graph.value("traverse/describe_edges", edges=list(edges))
    return {(source, kind, target): why for source, kind, target, why in rows}
