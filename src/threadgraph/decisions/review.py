"""`review`: the pairs of decisions on one subject that nobody has linked or dismissed."""

from threadgraph.decisions.matching import Matcher
from threadgraph.results.answers import Pair, Review
from threadgraph.storage.falkordb import standings, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import times


def open_pairs(graph: Graph, matcher: Matcher, limit: int | None) -> Review:
    keys = _open(graph, matcher)
    entries = thread_queries.entries(graph, sorted({key for pair in keys for key in pair}))
    there = (pair for pair in keys if entries.keys() >= {*pair})
    pairs = [Pair(newer=entries[newer], older=entries[older]) for newer, older in there]
    pairs.sort(key=lambda pair: times.parse(pair.newer.timestamp) or 0, reverse=True)
    return Review(pairs=pairs[:limit], total=len(pairs))


def count(graph: Graph, matcher: Matcher) -> int:
    return len(_open(graph, matcher))


def _open(graph: Graph, matcher: Matcher) -> list[tuple[str, str]]:
    """The open pairs of keys. All decisions are compared, as only `say` stores its offers."""
    return standings.unsettled(graph, sorted({*standings.offers(graph), *matcher.pairs()}))
