"""Scoring entries and threads for a question. Pure: arrays in, arrays out."""

import math
from dataclasses import dataclass

import numpy as np

from threadgraph.model import times
from threadgraph.search.corpus import Corpus
from threadgraph.search.question import Question
from threadgraph.search.segment import Array

Signals = dict[str, Array]
"""What each signal adds to each row's score."""


@dataclass(frozen=True, kw_only=True)
class Weights:
    """One set for every store. docs/search.md says how they were chosen."""

    saturation: float = 1.2
    length_penalty: float = 0.6
    name_as_word: float = 0.2
    words: float = 4.0
    meaning: float = 1.0
    exact: float = 2.0
    after_question: float = 0.7
    previous: float = 0.3
    following: float = 0.3
    two_away: float = 0.15
    asking: float = 0.15
    self_contained_length: float = 60.0
    thread_best: float = 0.3
    thread_words: float = 1.5
    thread_title: float = 1.0
    references: float = 0.05
    author: float = 3.0
    date: float = 5.0
    date_reach_days: float = 5.0
    substance: float = 0.5


WEIGHTS = Weights()
LEAST_CLOSENESS = 0.25
"""Unrelated texts reach about this cosine, so less is no reason to return an entry."""
_SEEDS = 20


class WordMatch:
    """BM25 for each row, and for each thread's text as a whole."""

    def __init__(self, corpus: Corpus, question: Question, weights: Weights) -> None:
        self._corpus, self._weights = corpus, weights
        self.postings = {term: corpus.postings(term) for term in question.terms}
        self.worth = {
            term: _rarity(int((rows < corpus.size).sum()), corpus.size)
            * (weights.name_as_word if term in question.name_terms else 1)
            for term, (rows, _) in self.postings.items()
        }
        self.scores = np.zeros(corpus.rows)
        for term, (rows, counts) in self.postings.items():
            lengths = corpus["length"][rows] / corpus.mean_length
            self.scores[rows] += self.worth[term] * self._saturated(counts, lengths)

    def thread_scores(self) -> Array:
        corpus = self._corpus
        threads = corpus.rows - corpus.size
        lengths = corpus.thread_lengths / max(corpus.thread_lengths.mean(), 1)
        scores = np.zeros(threads)
        for rows, counts in self.postings.values():
            totals = np.bincount(corpus.thread_of[rows], counts, threads)
            scores += _rarity(int(np.count_nonzero(totals)), threads) * self._saturated(
                totals, lengths
            )
        return scores

    def having(self, term: str) -> Array:
        has = np.zeros(self._corpus.rows, bool)
        has[(self.postings.get(term) or self._corpus.postings(term))[0]] = True
        return has

    def _saturated(self, counts: Array, lengths: Array) -> Array:
        k, b = self._weights.saturation, self._weights.length_penalty
        saturated: Array = counts * (k + 1) / (counts + k * (1 - b + b * lengths))
        return saturated


def hybrid(
    corpus: Corpus, question: Question, words: WordMatch, closeness: Array | None, weights: Weights
) -> tuple[Signals, Array]:
    """The signals, and which rows have any claim to be returned."""
    size, threads = corpus.size, corpus.rows - corpus.size
    signals = {"words": weights.words * _scaled(words.scores)}
    matches = words.scores > 0
    if closeness is not None:
        signals["meaning"] = np.pad(weights.meaning * _standing_out(closeness, words), (0, threads))
        matches[:size] |= closeness >= LEAST_CLOSENESS
    own = sum(signals.values(), np.zeros(corpus.rows)) * matches
    if question.identifiers:
        found = sum(words.having(term) * words.worth.get(term, 0) for term in question.identifiers)
        signals["exact"] = weights.exact * _scaled(np.asarray(found, float))
    # A short entry leans on those around it. A long one says for itself what it is about.
    leaning = 1 / (1 + corpus["length"][:size] / weights.self_contained_length)
    graph = {
        "neighbours": leaning * _from_neighbours(corpus, own[:size], weights),
        "thread": _from_thread(corpus, own, words, weights),
        "references": weights.references * _from_references(corpus, own),
        "substance": _substance(corpus, own[:size], weights),
    }
    if question.authors:
        graph["author"] = (
            weights.author * corpus.where("agent", question.authors.__contains__)[:size]
        )
    if question.periods:
        graph["date"] = weights.date * _nearness(
            corpus["instant"][:size], question.periods, weights
        )
    # Context brings in an entry only for a question. A word or a name is looked up as it is.
    if len(question.terms) > 1 and not question.is_one_identifier:
        matches[:size] |= graph["neighbours"] > 0
        matches[:size] |= graph.get("date", 0) >= weights.date
    if not matches.any() and question.authors:
        matches[:size] = graph["author"] > 0
    return signals | {name: np.pad(values, (0, threads)) for name, values in graph.items()}, matches


def lift_successors(corpus: Corpus, scores: Array, matches: Array) -> Array:
    """What to add so that each replaced match ranks just below what replaced it."""
    newer, older = corpus.supersessions
    lifted = np.where(matches, scores, 0.0)
    for _ in range(min(len(newer), 50)):
        is_behind = (lifted[older] > 0) & (lifted[newer] <= lifted[older])
        if not is_behind.any():
            break
        np.maximum.at(lifted, newer[is_behind], lifted[older[is_behind]] * 1.001 + 0.001)
    gain: Array = np.where(lifted > np.where(matches, scores, 0), lifted - scores, 0)
    return gain


def _rarity(having: int, among: int) -> float:
    return math.log(1 + (among - having + 0.5) / (having + 0.5))


def _scaled(scores: Array) -> Array:
    scaled: Array = scores / max(scores.max(initial=0), 1e-9)
    return scaled


def _standing_out(closeness: Array, words: WordMatch) -> Array:
    """Standard deviations above the mean, since each model spreads its cosines differently."""
    is_known = ~np.isnan(closeness)
    known = closeness[is_known]
    if not len(known):
        return np.zeros(len(closeness))
    # A handful of entries says little about the spread, so a usual one is blended in.
    spread = math.sqrt((known.var() * len(known) + 0.1**2 * 5) / (len(known) + 5))
    above: Array = np.maximum((closeness - known.mean()) / spread, 0)
    if len(known) < len(closeness):
        # An entry that is not embedded yet must not lose by it: its words stand in.
        stand_in = _scaled(words.scores)[: len(closeness)] * above[is_known].max()
        above = np.where(is_known, above, stand_in)
    return above


def _from_neighbours(corpus: Corpus, own: Array, weights: Weights) -> Array:
    thread, spread = corpus.thread_of[: corpus.size], np.zeros(corpus.size)
    # An answer often shares no word with the question just before it.
    onward = np.where(corpus["asks"][: corpus.size], weights.after_question, weights.previous)
    for step, forward, backward in (
        (1, onward[:-1], weights.following),
        (2, weights.two_away, weights.two_away),
    ):
        together = thread[step:] == thread[:-step]
        spread[step:] += own[:-step] * together * forward
        spread[:-step] += own[step:] * together * backward
    return spread


def _from_thread(corpus: Corpus, own: Array, words: WordMatch, weights: Weights) -> Array:
    thread = corpus.thread_of[: corpus.size]
    best = np.zeros(corpus.rows - corpus.size)
    starts = np.flatnonzero(np.diff(thread, prepend=-1))
    best[thread[starts]] = np.maximum.reduceat(own[: corpus.size], starts)
    whole = weights.thread_best * best + weights.thread_words * _scaled(words.thread_scores())
    titled = weights.thread_title * _scaled(words.scores)[corpus.size :]
    found: Array = whole[thread] + titled[thread]
    return found


def _from_references(corpus: Corpus, own: Array) -> Array:
    """Each entry gains from the best match that cites it or that it cites."""
    strong = np.flatnonzero(own >= max(own.max() / 2, 1e-9))
    seeds = strong[np.argsort(-own[strong], kind="stable")[:_SEEDS]]
    sources, targets = corpus.links(seeds)
    gain = np.zeros(corpus.rows)
    np.maximum.at(gain, targets, own[sources])
    np.maximum.at(gain, sources, own[targets])
    return gain[: corpus.size]


def _substance(corpus: Corpus, own: Array, weights: Weights) -> Array:
    """An entry that says something beats an "ok", and an answer beats the question."""
    length = np.minimum(corpus["length"][: corpus.size], weights.self_contained_length)
    found: Array = (
        weights.substance * np.log1p(length) - weights.asking * own * corpus["asks"][: corpus.size]
    )
    return found


def _nearness(instants: Array, periods: list[tuple[int, int]], weights: Weights) -> Array:
    """One within a period. People write of a thing after it, so it fades more slowly later on."""
    nearness = np.zeros(len(instants))
    for start, end in periods:
        days = np.maximum(np.maximum((start - instants) * 3, instants - end), 0) / times.DAY
        nearness = np.maximum(nearness, np.exp(-days / weights.date_reach_days))
    return nearness
