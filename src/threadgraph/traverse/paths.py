"""`path`: the shortest ways from one node to another, along edges in either direction.

The search spreads from both ends, a level at a time, and meets each node once. A variable-length
pattern would instead list every way through every hub.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from threadgraph.errors import InputError, LimitError
from threadgraph.model import limits
from threadgraph.model.answers import GraphEdge, GraphPath, Paths
from threadgraph.store import walking
from threadgraph.store.graph import Graph
from threadgraph.store.walking import EDGE_TYPES, Step
from threadgraph.traverse import naming
from threadgraph.traverse.naming import Node
from threadgraph.workspace import Workspace

MOST_PATHS = 100


def edge_types(via: str | Sequence[str] | None) -> list[str]:
    listed = ",".join([via] if isinstance(via, str) else via or EDGE_TYPES)
    types = [name.strip().upper().replace("-", "_") for name in listed.split(",") if name.strip()]
    if unknown := [name for name in types if name not in EDGE_TYPES]:
        raise InputError(f"{unknown[0][:80]!r} is not an edge type. Use {', '.join(EDGE_TYPES)}.")
    return types


def check_hops(name: str, hops: int, *, least: int = 1) -> int:
    if limits.check_count(name, hops, least=least) > limits.PATH_HOPS:
        raise LimitError(f"The {name} is {hops} and the limit is {limits.PATH_HOPS} hops.")
    return hops


def find_paths(
    workspace: Workspace, a: str, b: str, *, via: Sequence[str], max_hops: int, every: bool
) -> Paths:
    graph, start, end = workspace.graph, naming.resolve(workspace, a), naming.resolve(workspace, b)
    found = list(islice(_shortest(graph, start, end, via, max_hops), MOST_PATHS))
    found.sort(key=lambda steps: sum(EDGE_TYPES.index(step.type) for step in steps))
    found = found if every else found[:1]
    nodes = walking.describe_nodes(
        graph, {start.handle, *(s.far for steps in found for s in steps)}
    )
    why = walking.reasons(graph, {step.edge for steps in found for step in steps})

    def described(steps: list[Step]) -> GraphPath:
        edges = [
            GraphEdge(
                type=kind,
                source=nodes[source].id,
                target=nodes[target].id,
                why=why.get((source, kind, target), ""),
            )
            for source, kind, target in (step.edge for step in steps)
        ]
        return GraphPath(
            nodes=[nodes[start.handle], *(nodes[step.far] for step in steps)], edges=edges
        )

    return Paths(paths=[described(steps) for steps in found])


class _Side:
    """The nodes within some hops of one end, each with the steps that first reach it."""

    def __init__(self, end: Node) -> None:
        self.ids = {end.handle: end.id}
        self.ways_in: dict[int, list[Step]] = {end.handle: []}
        self.frontier = [end.handle]

    def spread(self, graph: Graph, via: Sequence[str]) -> None:
        reached: dict[int, list[Step]] = {}
        for step in walking.steps(graph, self.frontier, via):
            if step.far not in self.ways_in:
                reached.setdefault(step.far, []).append(step)
                self.ids[step.far] = step.far_id
        self.ways_in |= reached
        self.frontier = list(reached)

    def ways_to(self, node: int) -> Iterator[list[Step]]:
        if not self.ways_in[node]:
            yield []
        # Of two edges between the same nodes, the more telling one stands for both.
        ordered = sorted(
            self.ways_in[node],
            key=lambda s: (EDGE_TYPES.index(s.type), self.ids[s.near], s.is_outward),
        )
        best = {step.near: step for step in reversed(ordered)}
        for step in (step for step in ordered if best[step.near] is step):
            yield from ([*earlier, step] for earlier in self.ways_to(step.near))


def _shortest(
    graph: Graph, start: Node, end: Node, via: Sequence[str], most: int
) -> Iterator[list[Step]]:
    ahead, behind = _Side(start), _Side(end)
    for hops in range(most + 1):
        if meetings := set(ahead.frontier).intersection(behind.frontier):
            for node in sorted(meetings, key=ahead.ids.__getitem__):
                for first in ahead.ways_to(node):
                    for second in behind.ways_to(node):
                        back = [
                            Step(s.far, s.near, behind.ids[s.near], s.type, not s.is_outward)
                            for s in second
                        ]
                        yield first + back[::-1]
            return
        smaller = min(ahead, behind, key=lambda side: len(side.frontier))
        if hops == most or not smaller.frontier:
            return
        smaller.spread(graph, via)
