"""The commits that did what a prompt asks for, and were reverted."""

from collections.abc import Callable

import numpy as np

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.results import recall_format
from threadgraph.results.answers import RecallItem
from threadgraph.results.nodes import Entry
from threadgraph.search import standings
from threadgraph.search.hits import Ranked
from threadgraph.search.word_match import idf_of
from threadgraph.storage.falkordb import source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import reasons, terms

_COMPARED, _MOST = 8, 2
_MOST_OF_THE_TITLE = 0.6


def find(graph: Graph, ranked: Ranked, is_close: Callable[[Entry], bool]) -> list[RecallItem]:
    """They rank low as they are rejected, so they are compared among themselves."""
    corpus = ranked.corpus
    is_undone = standings.of(corpus).are(standing.REJECTED) & corpus.is_commit
    rows = np.flatnonzero((is_undone & ranked.matches)[: corpus.size])
    best = rows[np.argsort(-ranked.scores()[rows])[:_COMPARED]]
    entries = thread_queries.entries(graph, [corpus.key(int(row)) for row in best]).values()
    asked = [
        each
        for each in entries
        if _share_of_title(ranked, each) >= _MOST_OF_THE_TITLE or is_close(each)
    ]
    tried = [each for each in asked if each.standing_by and not each.title.startswith("Revert")]
    return [_with_its_revert(graph, each) for each in tried[:_MOST]]


def _share_of_title(ranked: Ranked, commit: Entry) -> float:
    """How much of the title the prompt has, with rare words counting more."""
    corpus, title = ranked.corpus, terms.query_terms(sources.bare_title(commit.title))
    rarity = {term: idf_of(corpus.count(term), corpus.rows) for term in title}
    shared = rarity.keys() & ranked.question.terms
    return (
        sum(rarity[term] for term in shared) / (sum(rarity.values()) or 1) if len(shared) > 1 else 0
    )


def _with_its_revert(graph: Graph, tried: Entry) -> RecallItem:
    keys = [each.key for each in source_queries.local_entries(graph, tried.standing_by).values()]
    reverts = thread_queries.entries(graph, keys).values()
    said = (sentence for each in reverts for sentence in reasons.best(each.title, each.body))
    reason = " ".join(dict.fromkeys(said)) or "The revert gives no reason."
    attempt = " ".join(reasons.best(tried.title, tried.body))
    return recall_format.commit_warning(
        "This was tried, and reverted",
        tried.title,
        f"{reason} The attempt said: {attempt}" if attempt else reason,
        commit=tried.entry_id,
        timestamp=tried.timestamp,
        marks=[f"reverted by {tried.standing_by[0][:12]}"],
    )
