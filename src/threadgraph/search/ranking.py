"""Where a hit is ranked: the signals that score each row for a question. Pure."""

from collections import defaultdict

import numpy as np

from threadgraph.domain import sources
from threadgraph.search import weights
from threadgraph.search.corpus import Corpus, Similarity
from threadgraph.search.features import Features
from threadgraph.search.segment import Array
from threadgraph.search.standings import Standings
from threadgraph.search.weights import WEIGHTS
from threadgraph.search.word_match import WordMatch
from threadgraph.text.cues import Asks, Cue

Signals = dict[str, Array]
"""What each signal adds to each row's score."""

LEAST_SIMILARITY = 0.25
"""An entry needs this cosine to match by meaning, as unrelated texts reach about as much."""
_RIVALS, _SAME_SUBJECT = 5, 0.5
_LONGEST_SUPERSESSION_CHAIN = 50


def hybrid(
    words: WordMatch, similarity: Similarity | None, passing: Array
) -> tuple[Signals, Array]:
    """Returns the signals, and which rows may be results."""
    corpus, question = words.corpus, words.question
    size, features = corpus.size, Features(words, similarity, passing)
    signals: Signals = defaultdict(lambda: np.zeros(corpus.rows))
    for signal, name, values in features:
        signals[signal][:size] += WEIGHTS[name] * values
    signals["words"][size:] = WEIGHTS["words"] * features.words[size:]
    matches = words.scores + words.in_diff > 0
    if similarity is not None:
        matches[:size] |= similarity.best >= LEAST_SIMILARITY
    # Neighbours are matches only for a query of several words. One word is just looked up.
    if question.is_several_words:
        matches[:size] |= corpus.beside(matches[:size])
    if Asks.FOR_MANY in question.asks and "discussion" in signals:
        matches |= signals["discussion"] > WEIGHTS["stretch"] / 4
    if question.is_only_a_time or (question.periods and not matches.any()):
        matches[:size] |= signals["date"][:size] >= WEIGHTS["date"]
    if question.authors and (question.is_only_a_name or not matches.any()):
        matches |= signals["author"] > 0
    if Asks.FOR_THE_PRESENT in question.asks:
        # An update is about the same thing, so it has most of the same words.
        is_a_rival = matches & passing & (features.words >= _SAME_SUBJECT)
        scores = np.where(is_a_rival, sum(signals.values()), -np.inf)[:size]
        signals["update"][:size] = _lift_updates(corpus, scores)
    return dict(signals), matches


def _lift_updates(corpus: Corpus, scores: Array) -> Array:
    """Of the best answers to "what is", a later one gains, above all if it says "now"."""
    gain = np.zeros(len(scores))
    best = np.argpartition(-scores, min(_RIVALS, len(scores)) - 1)[:_RIVALS]
    rivals = best[np.isfinite(scores[best])]
    instants = corpus["instant"][rivals]
    lateness = (instants[:, None] > instants).sum(axis=1) / max(len(rivals) - 1, 1)
    says_so = corpus["cues"][rivals] & Cue.UPDATE.value > 0
    gain[rivals] = lateness * (weights.LATER + weights.LATER_AND_CHANGED * says_so)
    return gain


def source_discounts(corpus: Corpus) -> Array:
    """The share of its score that each row loses. Sources are many, so some match by chance."""
    if corpus.is_written.all():
        return np.zeros(1)
    is_noise = corpus.where("role", (sources.BOT, sources.MERGE, sources.SWEEP).__contains__)
    share = np.select(
        [is_noise, corpus.is_commit], [weights.ROUTINE_SOURCE, weights.COMMIT], weights.SOURCE
    )
    return np.where(corpus.is_written, 0, share)


def lift_successors(judged: Standings, scores: Array, matches: Array) -> Array:
    """What to add so that each replaced match ranks just below what replaced it."""
    newer, older = judged.newer, judged.older
    before = np.where(matches, np.maximum(scores, 1e-3), 0.0)
    lifted = before.copy()
    for _ in range(min(len(newer), _LONGEST_SUPERSESSION_CHAIN)):
        is_behind = (lifted[older] > 0) & (lifted[newer] <= lifted[older])
        if not is_behind.any():
            break
        np.maximum.at(lifted, newer[is_behind], lifted[older[is_behind]] * 1.001 + 0.001)
    return np.where(lifted > before, lifted - scores, 0)
