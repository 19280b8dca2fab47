"""Choosing a part of the graph to draw or to export."""

from collections.abc import Iterable, Sequence, Set, Sized
from dataclasses import dataclass

from threadgraph.code import ordering
from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.graph import coupling, describing, naming, paths
from threadgraph.results.answers import GraphEdge, GraphNode, Subgraph
from threadgraph.storage.falkordb import walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.walking import EDGE_TYPES
from threadgraph.text.messages import Arg, message
from threadgraph.values import limits

# People and symbols would join everything to everything, so only a first step takes their edges.
_FIRST_STEPS = {
    "person": ("AUTHORED",),
    "symbol": ("DEFINES", "MENTIONS", "CHANGED"),
    "entry": ("MENTIONS", "CHANGED"),
}


@dataclass(frozen=True)
class Scope:
    around: str | None = None
    thread: str | None = None
    depth: int = 1
    overview: bool = False
    limit: int | None = None
    nodes: Sequence[str] | None = None
    coupling: bool = False
    """With this, `around` is a path, or a symbol's PATH::NAME."""
    days: float | None = None

    def __post_init__(self) -> None:
        given = [each is not None for each in (self.thread, self.nodes)]
        if sum([*given, self.around is not None or self.coupling, self.overview]) > 1:
            raise InputError(
                "Choose one part of the graph: a node to be around, a thread, or the overview."
            )
        if self.days is not None and not (self.coupling and self.days > 0):
            raise InputError(
                message(Arg("days"), " must be above 0, and needs ", Arg("coupling", True), ".")
            )
        paths.check_hops("depth", self.depth, least=0)
        limits.check_limit(self.limit)


def collect(
    graph: Graph, scope: Scope, *, whole: bool = False, hidden: Set[int] = frozenset()
) -> Subgraph:
    """Collect a part of the graph, ordered by the data alone so that a rebuild exports the same.

    No step goes to or through a `hidden` node, and none counts toward the limit.
    """
    if scope.overview:
        return _overview(graph, scope.limit, whole, hidden)
    if scope.coupling:
        found = coupling.collect(graph, scope.around, days=scope.days, limit=scope.limit)
        return _in_order(found.nodes, found.edges, truncated=found.truncated)
    handles = [each for each in _chosen(graph, scope, hidden) if each not in hidden]
    nodes = describing.nodes(graph, handles[: scope.limit], whole=whole)
    among = walking.edges_among(graph, nodes)
    edges = (describing.edge(each, nodes, why, **properties) for each, why, properties in among)
    return _in_order(nodes.values(), edges, truncated=_is_over(handles, scope.limit))


def _chosen(graph: Graph, scope: Scope, hidden: Set[int]) -> list[int]:
    """The handles of the nodes in a scope, nearest first."""
    if scope.nodes is not None:
        return naming.handles_of(graph, scope.nodes)
    via: Sequence[str] = EDGE_TYPES
    if scope.around is not None:
        centre = naming.drawn(graph, scope.around)
        start, via = [centre.handle], (*via, *_FIRST_STEPS.get(centre.kind, ()))
    elif scope.thread is not None:
        start = [naming.thread(graph, scope.thread).handle]
        start += sorted(step.far for step in walking.steps(graph, start, ["CONTAINS"]))
    else:
        return walking.all_handles(graph)
    reached, frontier = dict.fromkeys(start), start
    for _ in range(scope.depth):
        if _is_over(reached, scope.limit):
            break
        steps = walking.steps(graph, frontier, via)
        steps = [each for each in steps if hidden.isdisjoint((each.near, each.far))]
        new = {step.far for step in steps} - reached.keys()
        is_busy = scope.limit is not None and len(reached) + len(new) > scope.limit
        ranks = _by_worth(graph, [*new]) if is_busy else {}
        steps.sort(key=lambda step: (via.index(step.type), ranks.get(step.far, step.far)))
        frontier = list(dict.fromkeys(step.far for step in steps if step.far not in reached))
        reached |= dict.fromkeys(frontier)
        via = EDGE_TYPES
    return list(reached)


def _by_worth(graph: Graph, handles: Sequence[int]) -> dict[int, int]:
    """Rank nodes: decisions, what the team wrote, the commits that explain most, and the rest."""
    found = walking.worth(graph, handles)
    commits = [e.citation for e in found.values() if e.citation.source_kind == sources.COMMIT]
    places = {each.key: place for place, each in enumerate(ordering.best_commits(commits))}

    def rank(handle: int) -> tuple[bool, bool, int, float, int, str]:
        is_decision, weight, each = found[handle]
        place = places.get(each.key, len(places))
        return not is_decision, bool(each.source_kind), place, -weight, -each.instant, each.key

    return {handle: place for place, handle in enumerate(sorted(found, key=rank))}


def _overview(graph: Graph, limit: int | None, whole: bool, hidden: Set[int]) -> Subgraph:
    threads, links = walking.overview(graph)
    threads = {key: handle for key, handle in threads.items() if handle not in hidden}
    nodes = describing.nodes(graph, list(threads.values())[:limit], whole=whole)
    ids = {key: nodes[handle].id for key, handle in threads.items() if handle in nodes}
    edges = (
        GraphEdge(type=kind, source=ids[source], target=ids[target], weight=count)
        for (source, kind, target), count in links.items()
        if source != target and source in ids and target in ids
    )
    return _in_order(nodes.values(), edges, truncated=_is_over(threads, limit))


def _is_over(nodes: Sized, limit: int | None) -> bool:
    return limit is not None and len(nodes) > limit


def _in_order(
    nodes: Iterable[GraphNode], edges: Iterable[GraphEdge], *, truncated: bool
) -> Subgraph:
    def place(node: GraphNode) -> tuple[int, str, int, str]:
        topic, index = node.properties.get("thread_topic", ""), node.properties.get("index", 0)
        return naming.DRAWN_KINDS.index(node.kind), topic, index, node.id

    # A thread file that was copied gives two entries one id, and an id must name one node here.
    by_id: dict[str, GraphNode] = {}
    for node in sorted(nodes, key=place):
        by_id.setdefault(node.id, node)
    at = {node_id: position for position, node_id in enumerate(by_id)}
    keyed = {(at[edge.source], edge.type, at[edge.target], edge.why): edge for edge in edges}
    return Subgraph(
        nodes=list(by_id.values()), edges=[keyed[key] for key in sorted(keyed)], truncated=truncated
    )
