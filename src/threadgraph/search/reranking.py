"""The changes to the order of the best rows that need their text or their edges."""

import numpy as np

from threadgraph.decision_rules import standing
from threadgraph.results.nodes import Entry
from threadgraph.search import hits, removed_code, updates
from threadgraph.search.hits import Ranked
from threadgraph.search.segment import Array
from threadgraph.storage.falkordb import symbol_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.cues import Asks

_LEADING = 20


def apply(graph: Graph, ranked: Ranked, passing: Array) -> None:
    if ranked.mode == "hybrid" and Asks.FOR_THE_PRESENT in ranked.question.asks:
        _lift_new_figures(graph, ranked)
    if ranked.corpus.diff_count:
        _lift_removals(graph, ranked, passing)


def _lift_new_figures(graph: Graph, ranked: Ranked) -> None:
    candidates = {}
    for row, node, score in hits.best_rows(graph, ranked, _LEADING):
        if isinstance(node, Entry) and node.standing in (standing.CURRENT, standing.AMENDED):
            sentences = [unit.text for unit in ranked.excerpt(row, node).units]
            instant = int(ranked.corpus["instant"][row])
            candidates[row] = updates.Candidate(instant, score, node.title, sentences)
    gains = updates.gains(ranked.question.text, ranked.wanted, [*candidates.values()])
    ranked.signals.setdefault("update", np.zeros(ranked.corpus.rows))[[*candidates]] += gains


def _lift_removals(graph: Graph, ranked: Ranked, passing: Array) -> None:
    """Mark a plan or a decision whose code is gone, and put the commit that removed it above."""
    corpus, scores = ranked.corpus, ranked.scores()
    leading = hits.first_rows(ranked, _LEADING)
    rows = {corpus.key(row): row for row in leading if row < corpus.size and corpus.is_written[row]}
    for key, fates in symbol_queries.fates(graph, [*rows]).items() if rows else ():
        if removal := removed_code.find(int(corpus["instant"][row := rows[key]]), fates):
            ranked.notes[row] = removal.note
            if (commit := corpus.row(removal.commit_key)) is not None and passing[commit]:
                gain = ranked.signals.setdefault("removed", np.zeros(corpus.rows))
                gain[commit] += max(scores[row] + updates.JUST_ABOVE - scores[commit], 0)
                ranked.matches[commit], scores = True, ranked.scores()
