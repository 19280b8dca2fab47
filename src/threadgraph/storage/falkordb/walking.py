"""Stepping along edges. Nodes go by the engine's internal ids, which last for one walk only."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from threadgraph.results.answers import GraphNode
from threadgraph.storage.falkordb.code_queries import Citation
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import extracts

EDGE_TYPES = (
    "SUPERSEDES",
    "AMENDS",
    "REVERTS",
    "RELANDS",
    "REFERENCES",
    "CONTAINS",
    "FOLLOWED_BY",
    "ASSERTS",
    "SUBJECT",
    "OBJECT",
    "CITES",
)
"""The types of edge that a walk may follow, the most informative first."""


class Node(NamedTuple):
    handle: int
    """The engine's internal id."""
    id: str

    @property
    def kind(self) -> str:
        return self.id.partition(":")[0]


class HandleEdge(NamedTuple):
    source: int
    type: str
    target: int


class Overview(NamedTuple):
    threads: dict[str, int]
    """Each thread's handle by its key, newest first."""
    links: Counter[tuple[str, str, str]]
    """How many edges of a type lead from one thread to another, by source key, type, target key."""


class ThreadSample(NamedTuple):
    topic: str
    handle: int
    title: str
    texts: list[tuple[str | None, str | None]]
    """The title and the start of the body of each sampled entry."""
    vectors: list[str]


class Worth(NamedTuple):
    is_decision: bool
    weight: float
    """A fact's."""
    citation: Citation


class Knower(NamedTuple):
    handle: int
    commits: int
    share: float


class KnownCode(NamedTuple):
    handle: int
    people: list[Knower]


class Step(NamedTuple):
    near: int
    far: int
    type: str
    is_outward: bool

    @property
    def edge(self) -> HandleEdge:
        source, target = (self.near, self.far) if self.is_outward else (self.far, self.near)
        return HandleEdge(source, self.type, target)


def steps(graph: Graph, nodes: Sequence[int], via: Collection[str]) -> list[Step]:
    found = graph.in_batches("graph/steps", 2000, nodes=nodes, via=list(via))
    return [Step(near, far, kind, outward) for near, kind, outward, ends in found for far in ends]


def degrees(graph: Graph, nodes: Sequence[int], via: Collection[str]) -> dict[int, int]:
    return dict(graph.in_batches("graph/degrees", 2000, nodes=nodes, via=list(via)))


def describe_nodes(
    graph: Graph, nodes: Iterable[int], *, whole: bool = False
) -> dict[int, GraphNode]:
    """The nodes by handle, in the order given. `whole` adds long properties, such as a body."""
    found = graph.in_batches("graph/describe_nodes", 1000, nodes=nodes, whole=whole)
    return {
        handle: GraphNode(
            id=node_id,
            kind=label.lower(),
            label=extracts.shorten(name, 120),
            properties=_present(properties),
        )
        for handle, node_id, label, name, properties in found
        if node_id
    }


def worth(graph: Graph, nodes: Sequence[int]) -> dict[int, Worth]:
    found = graph.in_batches("graph/neighbours_worth", 5000, nodes=nodes)
    return {node: Worth(decides, weight, Citation(*row)) for node, decides, weight, row in found}


def knowers(
    graph: Graph, names: Sequence[str], *, days: float | None, half_life: float
) -> dict[str, KnownCode]:
    """The three people who know each file or symbol best. A symbol is named as PATH::NAME."""
    found = graph.value("graph/knowers", names=names, days=days, half_life=half_life)
    return {name: KnownCode(code, [*map(Knower._make, people)]) for name, code, people in found}


def edges_among(
    graph: Graph, nodes: Collection[int]
) -> list[tuple[HandleEdge, str, dict[str, Any]]]:
    """Each edge with its reason and its other properties. The engine is slow to filter targets."""
    found = graph.in_batches("graph/edges_from", 2000, nodes=nodes)
    return [
        (HandleEdge(start, kind, end), why, _present(properties))
        for start, kind, end, why, properties in found
        if end in nodes
    ]


def _present(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if value is not None}


def reasons(graph: Graph, edges: Iterable[HandleEdge]) -> dict[HandleEdge, str]:
    rows = graph.value("graph/describe_edges", edges=list(edges))
    return {HandleEdge(*edge): why for *edge, why in rows}


def find_node(graph: Graph, entry_ids: Sequence[str], keys: Mapping[str, str]) -> Node | None:
    """The first node that exists: one of these entries, or else one that `keys` names by kind."""
    wanted = dict.fromkeys(("thread", "file", "entity", "fact", "record"), "#") | dict(keys)
    found = graph.value("graph/find_nodes", entries=entry_ids, **wanted)
    return Node(*found[0]) if found else None


def handles_by_key(graph: Graph, keys: Mapping[str, Sequence[str]]) -> list[int]:
    """The handles of some nodes. `keys` has a list for every kind of node."""
    return list(graph.value("graph/nodes_by_id", **keys))


def all_handles(graph: Graph) -> list[int]:
    return list(graph.value("graph/all_nodes"))


def private_handles(graph: Graph) -> set[int]:
    """Private conversations, and the files, facts and entities that only they name."""
    return set(graph.value("graph/private_nodes"))


def unread_diffs(graph: Graph) -> int:
    return int(graph.value("graph/unread_diffs"))


def overview(graph: Graph) -> Overview:
    threads, references, supersessions = graph.row("graph/overview")
    links = Counter(
        (source, kind, target)
        for kind, rows in (("REFERENCES", references), ("SUPERSEDES", supersessions))
        for source, targets in rows
        for target in targets
    )
    return Overview(dict(threads), links)


def linked_topics(graph: Graph, key: str) -> list[str]:
    return list(graph.value("graph/linked_threads", key=key))


def profiles(
    graph: Graph, keys: Sequence[str], *, most: int, model: str | None
) -> list[ThreadSample]:
    """A sample of up to `most` entries from each thread."""
    rows = graph.value("graph/profiles", keys=keys, most=most, model=model)
    return [ThreadSample(*row) for row in rows]
