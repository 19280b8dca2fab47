"""`review`: the pairs of decisions that nobody has confirmed or dismissed."""

from threadgraph.decisions.matching import Matcher
from threadgraph.domain.answers import Pair, Review
from threadgraph.storage.falkordb import decision_queries, standings, thread_queries
from threadgraph.storage.falkordb.graph import Graph


def open_pairs(graph: Graph, matcher: Matcher, limit: int | None) -> Review:
    """All are compared: those that were imported, read in place or merged never were."""
    decision_queries.replace_found_offers(graph, matcher.pairs())
    pairs = list(_marked(graph).values())
    return Review(pairs=pairs[:limit], total=len(pairs))


def count(graph: Graph, matcher: Matcher) -> int:
    """It marks nothing, so no decision becomes `questioned` without someone seeing why."""
    return len({*_marked(graph), *standings.unsettled(graph, matcher.pairs())})


def _marked(graph: Graph) -> dict[tuple[str, str], Pair]:
    offers = standings.offers(graph)
    entries = thread_queries.entries(graph, sorted({key for pair in offers for key in pair}))
    return {
        (newer, older): Pair(newer=entries[newer], older=entries[older])
        for newer, older in offers
        if newer in entries
        and older in entries
        and entries[older].entry_id in entries[newer].may_replace
    }
