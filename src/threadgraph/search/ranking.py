"""Where a hit is ranked: the signals that score each row for a question. Pure."""

from collections import defaultdict

import numpy as np

from threadgraph.domain import sources
from threadgraph.domain.text.cues import Asks, Cue
from threadgraph.search.corpus import Corpus, Similarity
from threadgraph.search.features import Features
from threadgraph.search.question import Question
from threadgraph.search.segment import Array
from threadgraph.search.weights import Weights
from threadgraph.search.word_match import WordMatch

Signals = dict[str, Array]
"""What each signal adds to each row's score."""

LEAST_SIMILARITY = 0.25
"""Unrelated texts reach about this cosine, so less is no reason to return an entry."""
_RIVALS, _SAME_SUBJECT = 5, 0.5
_LONGEST_SUPERSESSION_CHAIN = 50


def hybrid(
    corpus: Corpus,
    question: Question,
    words: WordMatch,
    similarity: Similarity | None,
    passing: Array,
    weights: Weights,
) -> tuple[Signals, Array]:
    """The signals, and which rows may be returned."""
    size, features = corpus.size, Features(corpus, question, words, similarity, passing, weights)
    signals: Signals = defaultdict(lambda: np.zeros(corpus.rows))
    for signal, name, values in features:
        signals[signal][:size] += weights.of[name] * values
    signals["words"][size:] = weights.of["words"] * features.words[size:]
    matches = words.scores > 0
    if similarity is not None:
        matches[:size] |= similarity.best >= LEAST_SIMILARITY
    # Neighbours are matches only for a query of several words. One word is just looked up.
    if question.is_several_words:
        matches[:size] |= corpus.beside(matches[:size])
    if Asks.FOR_MANY in question.asks and "discussion" in signals:
        matches |= signals["discussion"] > weights.of["stretch"] / 4
    if question.is_only_a_time or (question.periods and not matches.any()):
        matches[:size] |= signals["date"][:size] >= weights.of["date"]
    if question.authors and (question.is_only_a_name or not matches.any()):
        matches |= signals["author"] > 0
    if Asks.FOR_THE_PRESENT in question.asks:
        # An update is about the same thing, so it has most of the same words.
        is_a_rival = matches & passing & (features.words >= _SAME_SUBJECT)
        scores = np.where(is_a_rival, sum(signals.values()), -np.inf)[:size]
        signals["update"][:size] = _lift_updates(corpus, scores, weights)
    return dict(signals), matches


def _lift_updates(corpus: Corpus, scores: Array, weights: Weights) -> Array:
    """Of the best answers to "what is", a later one gains, above all if it says "now"."""
    gain = np.zeros(len(scores))
    best = np.argpartition(-scores, min(_RIVALS, len(scores)) - 1)[:_RIVALS]
    rivals = best[np.isfinite(scores[best])]
    instants = corpus["instant"][rivals]
    lateness = (instants[:, None] > instants).sum(axis=1) / max(len(rivals) - 1, 1)
    says_so = corpus["cues"][rivals] & Cue.UPDATE.value > 0
    gain[rivals] = lateness * (weights.later + weights.later_and_changed * says_so)
    return gain


def source_discounts(corpus: Corpus, weights: Weights) -> Array:
    """The share of its score that each row loses. Sources are many, so some match by chance."""
    if not (is_source := corpus.where("source_kind", bool)).any():
        return np.zeros(1)
    is_decision = corpus.where("entry_type", lambda kind: kind.casefold() == "decision")
    is_noise = corpus.where("role", (sources.BOT, sources.MERGE, sources.SWEEP).__contains__)
    lost: Array = (
        is_source * ~is_decision * np.where(is_noise, weights.routine_source, weights.source)
    )
    return lost


def lift_successors(newer: Array, older: Array, scores: Array, matches: Array) -> Array:
    """What to add so that each replaced match ranks just below what replaced it."""
    before = np.where(matches, np.maximum(scores, 1e-3), 0.0)
    lifted = before.copy()
    for _ in range(min(len(newer), _LONGEST_SUPERSESSION_CHAIN)):
        is_behind = (lifted[older] > 0) & (lifted[newer] <= lifted[older])
        if not is_behind.any():
            break
        np.maximum.at(lifted, newer[is_behind], lifted[older[is_behind]] * 1.001 + 0.001)
    gain: Array = np.where(lifted > before, lifted - scores, 0)
    return gain
