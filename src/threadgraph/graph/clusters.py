"""Grouping threads by the Louvain method, and naming each group by the words that it shares."""

import networkx  # type: ignore[import-untyped]

from threadgraph.errors import InputError
from threadgraph.graph.similarity import Profiles, nearest
from threadgraph.results.answers import Table
from threadgraph.storage.falkordb.graph import Graph

_NEAREST = 4
_LABEL_WORDS = 3


def by_links(graph: Graph, found: Table) -> Table:
    """Cluster threads by the links in `found`, whose rows are two topics and a weight."""
    if not all(
        len(row) == 3 and _is_text(row[:2]) and isinstance(row[2], int | float) and row[2] > 0
        for row in found.rows
    ):
        raise InputError("To cluster by links, return two topics and a weight above 0 in each row.")
    named = [topic for row in found.rows for topic in row[:2]]
    profiles = Profiles(graph, named, None)
    at = {topic: place for place, topic in enumerate(profiles.topics)}
    ties = [(at[a], at[b], weight) for a, b, weight in found.rows if a in at and b in at]
    return _grouped(profiles, ties)


def by_meaning(graph: Graph, found: Table, model: str | None) -> Table:
    """Cluster the topics in the first column. Each is tied to the few that are most like it."""
    named = [row[0] for row in found.rows]
    if not _is_text(named):
        raise InputError("To cluster by meaning, return a topic in the first column.")
    profiles = Profiles(graph, named, model)
    ties = []
    for own, alike in enumerate(profiles.similarity()):
        alike[own] = 0
        ties += [(own, other, float(alike[other])) for other in nearest(alike, _NEAREST)]
    return _grouped(profiles, ties)


def _grouped(profiles: Profiles, ties: list[tuple[int, int, float]]) -> Table:
    """List the groups of two or more, largest first, each from its best-connected thread."""
    web = networkx.Graph()
    for one, other, weight in sorted(ties):
        earlier = web.get_edge_data(one, other, {"weight": 0})["weight"]
        web.add_edge(one, other, weight=earlier + weight)
    groups = networkx.community.louvain_communities(web, seed=0) if ties else []
    groups = sorted((each for each in groups if len(each) > 1), key=lambda g: (-len(g), min(g)))
    rows = []
    for number, group in enumerate(groups, start=1):
        strength = dict(web.subgraph(group).degree(weight="weight"))
        members = sorted(sorted(group), key=strength.__getitem__, reverse=True)
        label = ", ".join(profiles.shared_words(members, _LABEL_WORDS))
        rows += [[number, label, len(members), profiles.topics[at]] for at in members]
    return Table(columns=["cluster", "label", "size", "thread"], rows=rows)


def _is_text(values: list[object]) -> bool:
    return all(isinstance(value, str) for value in values)
