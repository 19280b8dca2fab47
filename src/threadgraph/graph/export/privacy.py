"""Taking private conversations, and what only they say, out of an export."""

from threadgraph.domain import sources, times
from threadgraph.domain.answers import GraphNode, Subgraph
from threadgraph.domain.facts import FactSummary
from threadgraph.facts import loading
from threadgraph.storage.falkordb import source_queries
from threadgraph.storage.falkordb.graph import Graph


def without_private(graph: Graph, subgraph: Subgraph) -> Subgraph:
    if not (hidden := source_queries.local_ids(graph, [sources.CONVERSATION])):
        return subgraph
    facts = {each.fact.id: each.fact for each in loading.beliefs_without(graph, hidden)}
    hidden |= {node.id for node in subgraph.nodes if node.kind == "fact" and node.id not in facts}
    edges = [e for e in subgraph.edges if e.source not in hidden and e.target not in hidden]
    # An entity or a file is there only because something names it.
    named = {edge.target for edge in edges}
    hidden |= {n.id for n in subgraph.nodes if n.kind in ("entity", "file") and n.id not in named}
    nodes = [_recounted(n, facts.get(n.id)) for n in subgraph.nodes if n.id not in hidden]
    return Subgraph(nodes=nodes, edges=edges, truncated=subgraph.truncated)


def _recounted(node: GraphNode, fact: FactSummary | None) -> GraphNode:
    if fact is None:
        return node
    seen = {"first_seen": times.to_text(fact.first_at), "last_seen": times.to_text(fact.last_at)}
    return node.model_copy(update={"properties": node.properties | seen | {"weight": fact.weight}})
