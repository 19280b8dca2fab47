"""Matching a question's words: in an entry, around it, and earlier in its thread."""

import math

import numpy as np

from threadgraph.search import weights
from threadgraph.search.corpus import Corpus
from threadgraph.search.question import Question
from threadgraph.search.segment import IN_DIFF, IN_TITLE, Array

_CARRIED = {1: 1.0, -1: 0.7, 2: 0.7, -2: 0.5}
"""How much of a word carries to the entry that many places later."""


class WordMatch:
    """A question's words in a corpus. `scores` has each row's BM25. The rest share its scale."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self.corpus, self.question = corpus, question
        self._postings = {term: corpus.postings(term) for term in question.terms}
        self.idf = {
            term: idf_of(int((rows < corpus.size).sum()), corpus.size)
            * (weights.NAME_AS_WORD if term in question.name_terms else 1)
            for term, (rows, _) in self._postings.items()
        }
        self.scores = np.zeros(corpus.rows)
        self.in_diff = np.zeros(corpus.rows)
        """What a commit gains from the words in its diff."""
        self._shares: list[tuple[Array, Array]] = []
        for term, (rows, counts) in self._postings.items():
            share = self.idf[term] * _saturated(
                counts, corpus.relative_lengths[rows], corpus.is_commit[rows]
            )
            self.scores[rows] += share
            self._shares.append((rows, share))
            if corpus.diff_count and term not in question.name_terms:
                self._add_diffs(term, rows, share)

    def _add_diffs(self, term: str, rows: Array, share: Array) -> None:
        corpus = self.corpus
        commits, counts = corpus.postings(IN_DIFF + term)
        if len(commits):
            in_message = np.zeros(corpus.rows)
            in_message[rows] = share
            rarity = idf_of(len(commits), corpus.diff_count)
            own = rarity * _saturated(counts, corpus.relative_diff_lengths[commits], np.False_)
            self.in_diff[commits] += own - weights.SAID_TWICE * np.minimum(own, in_message[commits])

    def having(self, term: str) -> Array:
        has = np.zeros(self.corpus.rows, bool)
        has[(self._postings.get(term) or self.corpus.postings(term))[0]] = True
        has[self.corpus.postings(IN_DIFF + term)[0]] = True
        return has

    def in_title(self) -> Array:
        """For each row, the share of the question that its title has."""
        found, total = np.zeros(self.corpus.rows), sum(self.idf.values())
        for term, idf in self.idf.items():
            found[self.corpus.postings(IN_TITLE + term)[0]] += idf / total
        return found

    def nearby(self) -> Array:
        """For each entry, the words that it lacks and its neighbours have. Each counts once."""
        slots = self.corpus.slots
        total, best = np.zeros((2, self.corpus.slot_count))
        for rows, share in self._shares:
            at = slots[rows]
            for step, carried in _CARRIED.items():
                best[at + step] = np.maximum(best[at + step], share * carried)
            best[at] = np.maximum(best[at] - share, 0)
            for step in _CARRIED:
                total[at + step] += best[at + step]
                best[at + step] = 0
        return total[slots[: self.corpus.size]]

    def first_mentions(self) -> Array:
        """For each entry, the words that it is the first in its thread to use."""
        corpus = self.corpus
        found = np.zeros(corpus.rows)
        for rows, share in self._shares:
            threads = corpus.thread_of[rows]
            earliest = np.full(corpus.rows - corpus.size, corpus.rows, rows.dtype)
            np.minimum.at(earliest, threads, rows)
            is_first = (earliest[threads] == rows) | corpus.is_commit[rows]
            found[rows[is_first]] += share[is_first]
        return found[: corpus.size]


def _saturated(counts: Array, lengths: Array, is_a_message: Array | np.bool) -> Array:
    k = np.where(is_a_message, weights.COMMIT_K1, weights.BM25_K1)
    b = np.where(is_a_message, weights.COMMIT_B, weights.BM25_B)
    least = np.where(is_a_message, 0, weights.PRESENCE)
    found: Array = np.maximum(counts * (k + 1) / (counts + k * (1 - b + b * lengths)), least)
    return found


def idf_of(having: int, among: int) -> float:
    return math.log(1 + (among - having + 0.5) / (having + 0.5))
