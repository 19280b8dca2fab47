"""The graph of coupling and people: the code that changes together, and who knows it."""

from threadgraph.graph import analyses, describing
from threadgraph.results.answers import GraphEdge, Subgraph
from threadgraph.storage.falkordb import raw, walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import limits

CHANGES_WITH, KNOWS = "CHANGES_WITH", "KNOWS"
_USUAL_PAIRS = 1000
_LEAST_SHARE = 0.25
"""Besides its owner, a person needs this share of the work to be drawn as knowing the code."""


def collect(graph: Graph, target: str | None, *, days: float | None, limit: int | None) -> Subgraph:
    """The first `limit` pairs of `co-changes`, with the people who know each end."""
    source, most = analyses.named("co-changes", None).source, limit or _USUAL_PAIRS
    values = analyses.defaults(source) | {"target": target, "days": days, "limit": most + 1}
    found = raw.run(graph, source, values, limits.CYPHER_SECONDS).rows
    pairs = found[:most]
    # A target with no partners still has its people.
    names = {*filter(None, [target]), *(name for pair in pairs for name in pair[:2])}
    half_life = analyses.defaults(analyses.named("owners", None).source)["half_life"]
    known = walking.knowers(graph, sorted(names), days=days, half_life=half_life)
    knowing = [
        (person, code.handle)
        for code in known.values()
        for place, person in enumerate(code.people)
        if not place or person.share >= _LEAST_SHARE
    ]
    handles = {*(code.handle for code in known.values()), *(each.handle for each, _ in knowing)}
    nodes = describing.nodes(graph, handles)

    def edge(kind: str, source: int, target: int, commits: int, **measure: float) -> GraphEdge:
        ends = {"source": nodes[source].id, "target": nodes[target].id}
        return GraphEdge(type=kind, weight=commits, properties=measure, **ends)

    edges = [
        edge(CHANGES_WITH, known[one].handle, known[other].handle, together, strength=strength)
        for one, other, together, _, strength in pairs
        if one in known and other in known
    ]
    edges += [
        edge(KNOWS, person.handle, code, person.commits, share=round(person.share, 2))
        for person, code in knowing
    ]
    return Subgraph(nodes=[*nodes.values()], edges=edges, truncated=len(pairs) < len(found))
