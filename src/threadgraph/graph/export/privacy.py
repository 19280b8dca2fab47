"""Taking what was not asked for out of an export."""

from collections.abc import Set

from threadgraph.domain import sources
from threadgraph.facts import loading
from threadgraph.facts.beliefs import Belief
from threadgraph.graph import subgraphs
from threadgraph.graph.subgraphs import Scope
from threadgraph.results.answers import GraphNode, Subgraph
from threadgraph.storage.falkordb import source_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import addresses
from threadgraph.values import times

_NAMING = ("id", "title", "entry_type", "standing", "timestamp", "source_kind")


def collect(graph: Graph, scope: Scope, hidden: Set[int], *, whole: bool) -> Subgraph:
    """A part of the graph as it would be without the `hidden` nodes, which are the private ones."""
    subgraph = subgraphs.collect(graph, scope, whole=whole, hidden=hidden)
    if hidden and any(node.kind == "fact" for node in subgraph.nodes):
        private = source_queries.local_ids(graph, [sources.CONVERSATION], asserting=True)
        facts = {each.fact.id: each for each in loading.beliefs_without(graph, private)}
        subgraph.nodes = [_recounted(node, facts.get(node.id)) for node in subgraph.nodes]
    return _without_addresses(subgraph)


def of_thread_alone(subgraph: Subgraph, thread_id: str) -> Subgraph:
    """Cut an export down to one thread. What it links to keeps its name, and what cites it goes."""
    own = {e.target for e in subgraph.edges if e.source == thread_id and e.type == "CONTAINS"}
    own.add(thread_id)
    kept = own | {edge.target for edge in subgraph.edges if edge.source in own}
    facts = {node.id for node in subgraph.nodes if node.kind == "fact"} & kept
    edges = [e for e in subgraph.edges if e.source in own | facts and e.target in kept]

    def named(node: GraphNode) -> GraphNode:
        if node.id in own or node.kind not in ("entry", "thread"):
            return node
        left = {name: value for name, value in node.properties.items() if name in _NAMING}
        label = left.get("title") or node.id
        return node.model_copy(update={"properties": left, "label": label})

    nodes = [named(node) for node in subgraph.nodes if node.id in kept]
    return Subgraph(nodes=nodes, edges=edges, truncated=subgraph.truncated)


def _without_addresses(subgraph: Subgraph) -> Subgraph:
    """Mask e-mail addresses, except in what the team wrote itself. An entity that is one goes."""
    own = {
        node.id
        for node in subgraph.nodes
        if node.kind in ("thread", "entry", "record") and "source_kind" not in node.properties
    }
    gone = {n.id for n in subgraph.nodes if n.kind == "entity" and addresses.masked(n.id) != n.id}
    nodes = [node for node in subgraph.nodes if node.id not in gone]
    edges = [edge for edge in subgraph.edges if gone.isdisjoint((edge.source, edge.target))]
    for node in (node for node in nodes if node.id not in own):
        node.label = addresses.masked(node.label)
        node.properties = addresses.masked_in(node.properties)
    for edge in (edge for edge in edges if edge.source not in own):
        edge.why = addresses.masked(edge.why)
    return Subgraph(nodes=nodes, edges=edges, truncated=subgraph.truncated)


def _recounted(node: GraphNode, belief: Belief | None) -> GraphNode:
    if belief is None:
        return node
    fact = belief.fact
    seen = {"first_seen": times.to_text(fact.first_at), "last_seen": times.to_text(fact.last_at)}
    judged = {"weight": fact.weight, "standing": belief.status}
    return node.model_copy(update={"properties": node.properties | seen | judged})
