"""`path`: the shortest ways from one node to another, along edges in either direction.

The search spreads from both ends, a level at a time, and meets each node once. A variable-length
pattern would instead list every way through every hub. The side with fewer edges ahead goes next,
so a hub is walked through only when there is no cheaper way on.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from threadgraph.errors import InputError, LimitError
from threadgraph.graph import describing, naming
from threadgraph.results.answers import GraphPath, Paths
from threadgraph.storage.falkordb import walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.walking import EDGE_TYPES, Node, Step
from threadgraph.text.messages import Arg, message
from threadgraph.text.notices import Notify
from threadgraph.values import limits

MOST_PATHS = 100


def edge_types(via: str | Sequence[str] | None) -> list[str]:
    listed = ",".join([via] if isinstance(via, str) else via or EDGE_TYPES)
    types = [name.strip().upper().replace("-", "_") for name in listed.split(",") if name.strip()]
    if unknown := [name for name in types if name not in EDGE_TYPES]:
        raise InputError(f"{unknown[0][:80]!r} is not an edge type. Use {', '.join(EDGE_TYPES)}.")
    return types or list(EDGE_TYPES)


def check_hops(name: str, hops: int, *, least: int = 1) -> int:
    if limits.check_count(name, hops, least=least) > limits.PATH_HOPS:
        raise LimitError(f"The {name} is {hops} and the limit is {limits.PATH_HOPS} hops.")
    return hops


def find_paths(
    graph: Graph, a: str, b: str, *, via: Sequence[str], max_hops: int, every: bool, notify: Notify
) -> Paths:
    start, end = naming.resolve(graph, a), naming.resolve(graph, b)
    most = MOST_PATHS + 1 if every else 1
    found = list(islice(_shortest(graph, start, end, via, max_hops), most))
    if len(found) > MOST_PATHS:
        problem = f"These are the first {MOST_PATHS} paths. "
        notify(message(problem, Arg("via"), " narrows the search."))
        del found[MOST_PATHS:]
    nodes = describing.nodes(graph, {start.handle, *(s.far for steps in found for s in steps)})
    why = walking.reasons(graph, {step.edge for steps in found for step in steps})

    def described(steps: list[Step]) -> GraphPath:
        passed = [nodes[start.handle], *(nodes[step.far] for step in steps)]
        edges = [describing.edge(step.edge, nodes, why.get(step.edge, "")) for step in steps]
        return GraphPath(nodes=passed, edges=edges)

    return Paths(paths=[described(steps) for steps in found])


class _Side:
    """The nodes within some hops of one end, each with the steps that first reach it."""

    def __init__(self, graph: Graph, end: Node, via: Sequence[str]) -> None:
        self._graph, self._via = graph, via
        self._ways_in: dict[int, list[Step]] = {end.handle: []}
        self._degrees: dict[int, int] = {}
        self._costs: dict[int, float] = {}
        self.frontier = [end.handle]

    def edges_ahead(self) -> int:
        """The number of edges at the frontier, which is what it would cost to spread."""
        self.weigh(self.frontier)
        return sum(self._degrees.get(node, 0) for node in self.frontier)

    def weigh(self, nodes: Iterable[int]) -> None:
        unknown = [node for node in nodes if node not in self._degrees]
        self._degrees |= walking.degrees(self._graph, unknown, self._via)

    def spread(self) -> None:
        reached: dict[int, list[Step]] = {}
        for step in walking.steps(self._graph, self.frontier, self._via):
            if step.far not in self._ways_in:
                reached.setdefault(step.far, []).append(step)
        self._ways_in |= reached
        self.frontier = list(reached)

    def busyness(self, node: int) -> float:
        return math.log2(self._degrees.get(node) or 1)

    def cost(self, node: int) -> float:
        """The cost of the best way to a node: by informative edges and the least busy nodes."""
        if node not in self._costs:
            self._costs[node] = min(map(self._cost_by, self._ways_in[node]), default=0)
        return self._costs[node]

    def ways_to(self, node: int) -> Iterator[list[Step]]:
        """Yield the ways to a node, best first. Of two parallel edges, one stands for both."""
        if not self._ways_in[node]:
            yield []
        best: dict[int, Step] = {}
        for step in sorted(self._ways_in[node], key=lambda step: (self._cost_by(step), step)):
            best.setdefault(step.near, step)
        for step in best.values():
            yield from ([*earlier, step] for earlier in self.ways_to(step.near))

    def _cost_by(self, step: Step) -> float:
        return self.cost(step.near) + self.busyness(step.near) + EDGE_TYPES.index(step.type)


def _shortest(
    graph: Graph, start: Node, end: Node, via: Sequence[str], most: int
) -> Iterator[list[Step]]:
    ahead, behind = _Side(graph, start, via), _Side(graph, end, via)
    for hops in range(most + 1):
        if meetings := set(ahead.frontier).intersection(behind.frontier):
            return _joined(ahead, behind, meetings)
        if hops == most or not (ahead.frontier and behind.frontier):
            break
        _cheaper(ahead, behind).spread()
    return iter(())


def _cheaper(*sides: _Side) -> _Side:
    """The side with fewer edges ahead. A far wider frontier is ruled out without counting them."""
    narrow, wide = sorted(sides, key=lambda side: len(side.frontier))
    if narrow.edges_ahead() <= len(wide.frontier):
        return narrow
    return min(narrow, wide, key=_Side.edges_ahead)


def _joined(ahead: _Side, behind: _Side, meetings: set[int]) -> Iterator[list[Step]]:
    ahead.weigh(meetings)
    costs = {node: ahead.cost(node) + ahead.busyness(node) + behind.cost(node) for node in meetings}
    for node in sorted(sorted(meetings), key=costs.__getitem__):
        for first in ahead.ways_to(node):
            for second in behind.ways_to(node):
                back = (Step(s.far, s.near, s.type, not s.is_outward) for s in reversed(second))
                yield [*first, *back]
