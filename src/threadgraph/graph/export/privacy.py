"""Taking what was not asked for out of an export."""

from threadgraph.domain import sources, times
from threadgraph.domain.answers import GraphNode, Subgraph
from threadgraph.facts import loading
from threadgraph.facts.beliefs import Belief
from threadgraph.storage.falkordb import source_queries
from threadgraph.storage.falkordb.graph import Graph

_NAMING = ("id", "title", "entry_type", "standing", "timestamp", "source_kind")


def without_private(graph: Graph, subgraph: Subgraph) -> Subgraph:
    if not (hidden := source_queries.local_ids(graph, [sources.CONVERSATION])):
        return subgraph
    facts = {each.fact.id: each for each in loading.beliefs_without(graph, hidden)}
    hidden |= {node.id for node in subgraph.nodes if node.kind == "fact" and node.id not in facts}
    edges = [e for e in subgraph.edges if e.source not in hidden and e.target not in hidden]
    # An entity or a file is there only because something names it.
    named = {edge.target for edge in edges}
    hidden |= {n.id for n in subgraph.nodes if n.kind in ("entity", "file") and n.id not in named}
    nodes = [_recounted(n, facts.get(n.id)) for n in subgraph.nodes if n.id not in hidden]
    return Subgraph(nodes=nodes, edges=edges, truncated=subgraph.truncated)


def of_thread_alone(subgraph: Subgraph, thread_id: str) -> Subgraph:
    """What it links to keeps only its name. What merely mentions it goes."""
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


def _recounted(node: GraphNode, belief: Belief | None) -> GraphNode:
    if belief is None:
        return node
    fact = belief.fact
    seen = {"first_seen": times.to_text(fact.first_at), "last_seen": times.to_text(fact.last_at)}
    judged = {"weight": fact.weight, "standing": belief.status}
    return node.model_copy(update={"properties": node.properties | seen | judged})
