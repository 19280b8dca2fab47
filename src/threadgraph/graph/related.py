"""`related`: a node's neighbourhood, closest first.

Closeness spreads outwards a hop at a time. It weakens along a less informative edge and through a
busy node, and adds up where several ways arrive.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.errors import InputError
from threadgraph.graph import describing, naming
from threadgraph.results.answers import Neighbour, Related
from threadgraph.storage.falkordb import walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.walking import Step
from threadgraph.values import choices
from threadgraph.values.batching import batches

HUB_EDGES = 1000
"""A node with more edges is not walked through: it says too little about its neighbours."""
_WIDEST_FRONT = 200
_STRENGTH = {
    "SUPERSEDES": 1.5,
    "AMENDS": 1.5,
    "REVERTS": 1.5,
    "RELANDS": 1.5,
    "REFERENCES": 1.0,
    "CONTAINS": 0.8,
    "FOLLOWED_BY": 0.6,
    "SUBJECT": 0.8,
    "OBJECT": 0.8,
    "ASSERTS": 0.4,
    "CITES": 0.4,
}


class _Reached(NamedTuple):
    score: float
    hops: int
    strongest: Step


def check_kind(kind: str | None) -> str | None:
    if kind is not None and kind.lower() not in choices.NODE_KINDS:
        raise InputError(
            f"{kind[:80]!r} is not a kind of node. Use {', '.join(choices.NODE_KINDS)}."
        )
    return kind and kind.lower()


def neighbourhood(
    graph: Graph, name: str, *, depth: int, via: Sequence[str], kind: str | None, limit: int
) -> Related:
    start = naming.resolve(graph, name)
    # A thread's links are all made by its entries, so they are where its walk starts.
    own = walking.steps(graph, [start.handle], ["CONTAINS"]) if start.kind == "thread" else []
    reached = _spread(graph, [start.handle, *(step.far for step in own)], depth, via)
    ranked = sorted(reached, key=lambda node: (-reached[node].score, node))
    best = _of_kind(graph, ranked, kind, limit)
    steps = [reached[node].strongest for node in best]
    nodes = describing.nodes(graph, {start.handle, *best, *(step.near for step in steps)})
    reasons = walking.reasons(graph, {step.edge for step in steps})
    results = []
    for step in steps:
        score, hops, _ = reached[step.far]
        edge = describing.edge(step.edge, nodes, reasons.get(step.edge, ""))
        node, rounded = dict(nodes[step.far]), float(f"{score:.3g}")
        results.append(Neighbour(**node, score=rounded, hops=hops, why=edge.why, edge=edge))
    return Related(node=nodes[start.handle], results=results)


def _spread(graph: Graph, start: list[int], depth: int, via: Sequence[str]) -> dict[int, _Reached]:
    reached: dict[int, _Reached] = {}
    met = set(start)
    giving = dict.fromkeys(start, 1 / math.sqrt(max(len(start) - 1, 1)))
    for hops in range(1, depth + 1):
        gains: dict[int, float] = defaultdict(float)
        strongest: dict[int, tuple[float, Step]] = {}
        for step in walking.steps(graph, list(giving), via):
            gain = giving[step.near] * _STRENGTH[step.type]
            if (peer := reached.get(step.far)) and peer.hops == hops - 1:
                reached[step.far] = peer._replace(score=peer.score + gain)
            elif step.far not in met:
                gains[step.far] += gain
                strongest[step.far] = max((gain, step), strongest.get(step.far, (0.0, step)))
        reached |= {node: _Reached(gains[node], hops, strongest[node][1]) for node in gains}
        met.update(gains)
        front = heapq.nlargest(_WIDEST_FRONT, sorted(gains), key=gains.__getitem__)
        degrees = walking.degrees(graph, front if hops < depth else [], via)
        giving = {
            node: gains[node] / edges for node, edges in degrees.items() if edges <= HUB_EDGES
        }
    return reached


def _of_kind(graph: Graph, ranked: list[int], kind: str | None, limit: int) -> list[int]:
    if kind is None:
        return ranked[:limit]
    found: list[int] = []
    for batch in batches(ranked, 500):
        described = describing.nodes(graph, batch)
        found += [handle for handle, node in described.items() if node.kind == kind]
        if len(found) >= limit:
            break
    return found[:limit]
