"""Nodes as callers see them, with the standing of each entry and fact."""

from collections.abc import Iterable, Mapping
from typing import Any

from threadgraph.decision_rules import standing
from threadgraph.facts import loading
from threadgraph.results.answers import GraphEdge, GraphNode
from threadgraph.storage.falkordb import standings, walking
from threadgraph.storage.falkordb.graph import Graph


def nodes(graph: Graph, handles: Iterable[int], *, whole: bool = False) -> dict[int, GraphNode]:
    """Describe nodes in the order given. `whole` adds long properties, such as an entry's body."""
    found = walking.describe_nodes(graph, handles, whole=whole)
    entries = [node for node in found.values() if node.kind == "entry"]
    judged = standings.not_current(graph, (node.id.removeprefix("entry:") for node in entries))
    for node in entries:
        each = judged.get(node.id)
        node.properties["standing"] = each.standing if each else standing.CURRENT
        node.properties["standing_by"] = list(each.by) if each else []
    if facts := {node.id: node for node in found.values() if node.kind == "fact"}:
        for belief in loading.beliefs_by_id(graph, facts):
            facts[belief.fact.id].properties["standing"] = belief.status
    return found


def edge(
    stored: walking.HandleEdge, ends: Mapping[int, GraphNode], why: str, **properties: Any
) -> GraphEdge:
    source, target = ends[stored.source].id, ends[stored.target].id
    return GraphEdge(type=stored.type, source=source, target=target, why=why, properties=properties)
