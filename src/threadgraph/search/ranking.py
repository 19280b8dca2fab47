"""Where a hit is ranked: the signals that score each row for a question. Pure."""

import math

import numpy as np

from threadgraph.domain import sources, times
from threadgraph.domain.text.cues import Cue
from threadgraph.search.corpus import Corpus, Similarity
from threadgraph.search.question import Question
from threadgraph.search.segment import Array
from threadgraph.search.weights import Weights
from threadgraph.search.word_match import WordMatch

Signals = dict[str, Array]
"""What each signal adds to each row's score."""

LEAST_SIMILARITY = 0.25
"""Unrelated texts reach about this cosine, so less is no reason to return an entry."""
_SEEDS = 20
_LONGEST_SUPERSESSION_CHAIN = 50


class Hybrid:
    """Words, vectors and the graph, summed. `passing` has the rows that the filters allow."""

    def __init__(
        self,
        corpus: Corpus,
        question: Question,
        words: WordMatch,
        similarity: Similarity | None,
        passing: Array,
        weights: Weights,
    ) -> None:
        self._corpus, self._question, self._words, self._weights = corpus, question, words, weights
        self._size = size = corpus.size
        # The best row that can be returned sets the scale, or a filter would mute the words.
        self._best_words = float(words.scores[passing].max(initial=0) or words.scores.max() or 1)
        self._direct = {"words": words.scores * (weights.words / self._best_words)}
        self._matches = words.scores > 0
        if similarity is not None:
            meaning = _above_chance(similarity.overall, words.scores[:size] / self._best_words)
            self._direct["meaning"] = self._for_all_rows(weights.meaning * meaning)
            self._matches[:size] |= similarity.best >= LEAST_SIMILARITY
        self._own = sum(self._direct.values(), np.zeros(corpus.rows))
        # A short entry depends on its context. A long one says for itself what it is about.
        self._context_share = 1 / (1 + corpus["length"][:size] / weights.self_contained_length)

    def scored(self) -> tuple[Signals, Array]:
        """The signals, and which rows may be returned."""
        question, size = self._question, self._size
        found = {
            "neighbours": self._neighbours(),
            "thread": self._thread(),
            "references": self._references(),
            "substance": self._substance(),
        }
        # A long text has most words somewhere, so its title says more of what it is about.
        found["title"] = (
            self._weights.title * self._words.in_title()[:size] * (1 - self._context_share)
        )
        if question.identifiers:
            found["exact"] = self._exact()
        if question.authors:
            found["author"] = self._author()
        if question.periods:
            found["date"] = self._date()
        if question.wanted_cue or question.wants_decision:
            found["answer"] = self._answer()
        matches = self._matches.copy()
        # Neighbours are matches only for a query of several words. One word is just looked up.
        if question.is_several_words:
            matches[:size] |= self._from_neighbours(matches[:size], 1, 1, 1) > 0
        if question.periods:
            matches[:size] |= found["date"] >= self._weights.date
        if question.authors and (question.is_only_a_name or not matches.any()):
            matches[:size] |= found["author"] > 0
        padded = {name: self._for_all_rows(values) for name, values in found.items()}
        return self._direct | padded, matches

    def _exact(self) -> Array:
        words, found = self._words, np.zeros(self._corpus.rows)
        for term in self._question.identifiers:
            found += words.having(term) * words.idf.get(term, 0)
        return self._weights.exact * _scaled(found[: self._size])

    def _neighbours(self) -> Array:
        weights, own = self._weights, self._own[: self._size]
        # An answer often shares no word with the question just before it.
        onward = np.where(self._has(Cue.ASKS), weights.after_question, weights.adjacent)
        spread = self._from_neighbours(own, onward, weights.adjacent, weights.two_away)
        nearby = self._words.nearby() * (weights.words_nearby / self._best_words)
        # Among long entries a short one is an "ack", not the next turn of a conversation.
        usual = self._corpus.usual_lengths[self._corpus.thread_of[: self._size]]
        context_share = np.minimum(
            self._context_share, 1 / (1 + usual / weights.self_contained_length)
        )
        found: Array = context_share * (spread + nearby)
        return found

    def _from_neighbours(
        self, values: Array, onward: Array | float, backward: float, two_away: float
    ) -> Array:
        slots = self._corpus.slots[: self._size]
        sent, laid_out, spread = np.zeros((3, self._corpus.slot_count))
        sent[slots], laid_out[slots] = values * onward, values
        spread[2:-2] = (
            sent[1:-3] + backward * laid_out[3:-1] + two_away * (laid_out[:-4] + laid_out[4:])
        )
        found: Array = spread[slots]
        return found

    def _thread(self) -> Array:
        corpus, weights, size = self._corpus, self._weights, self._size
        thread = corpus.thread_of[:size]
        best = np.zeros(corpus.rows - size)
        starts = corpus.thread_starts
        best[thread[starts]] = np.maximum.reduceat(self._own[:size], starts)
        titled = self._words.scores[size:] * (weights.thread_title / self._best_words)
        raised = self._words.first_mentions() * (weights.first_mention / self._best_words)
        nearby = np.where(corpus.stands_alone, self._own[:size], best[thread])
        found: Array = weights.thread_best * nearby + titled[thread] + self._context_share * raised
        return found

    def _references(self) -> Array:
        """Each entry gains from the best match that cites it or that it cites."""
        own = self._own
        strong = np.flatnonzero(own >= max(own.max() / 2, 1e-9))
        seeds = strong[np.argsort(-own[strong], kind="stable")[:_SEEDS]]
        sources, targets = self._corpus.links(seeds)
        gain = np.zeros(self._corpus.rows)
        np.maximum.at(gain, targets, own[sources])
        np.maximum.at(gain, sources, own[targets])
        return self._weights.references * gain[: self._size]

    def _substance(self) -> Array:
        """An entry that says something beats an "ok", and an answer beats the question."""
        weights = self._weights
        length = np.minimum(self._corpus["length"][: self._size], weights.self_contained_length)
        manner = weights.event * self._has(Cue.TIME) - weights.asking * self._has(Cue.ASKS)
        found: Array = weights.length * np.log1p(length) + self._context_share * manner
        return found

    def _author(self) -> Array:
        weights, authors = self._weights, self._question.authors
        share = np.array([authors.get(label, 0) for label in self._corpus.labels])
        gain = weights.author + weights.author_match * self._own[: self._size]
        found: Array = share[self._corpus["agent"][: self._size]] * gain
        return found

    def _date(self) -> Array:
        """Full within a period. People write of a thing after it, so it fades more slowly later."""
        instants, nearness = self._corpus["instant"][: self._size], np.zeros(self._size)
        for start, end in self._question.periods:
            days = np.maximum(np.maximum((start - instants) * 3, instants - end), 0) / times.DAY
            nearness = np.maximum(nearness, np.exp(-days / self._weights.date_reach_days))
        return self._weights.date * nearness

    def _answer(self) -> Array:
        """Whether an entry holds the kind of thing that was asked for."""
        question, weights, found = self._question, self._weights, np.zeros(self._size)
        if cue := question.wanted_cue:
            weight = weights.asked_for_time if cue is Cue.TIME else weights.asked_for_name
            found += weight * self._context_share * self._has(cue)
        if question.wants_decision:
            decides = self._corpus.where("entry_type", lambda kind: kind.casefold() == "decision")
            found += weights.asked_for_decision * (decides * self._own)[: self._size]
        return found

    def _has(self, cue: Cue) -> Array:
        has: Array = self._corpus["cues"][: self._size] & cue.value > 0
        return has

    def _for_all_rows(self, for_entries: Array) -> Array:
        return np.concatenate([for_entries, np.zeros(self._corpus.rows - self._size)])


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


def _scaled(scores: Array) -> Array:
    scaled: Array = scores / max(scores.max(initial=0), 1e-9)
    return scaled


def _above_chance(cosines: Array, scaled_words: Array) -> Array:
    """How far above the mean, where 1 is as far as the best of so many would be by chance.

    Each model spreads its cosines differently, and a larger store has more flukes.
    """
    is_known = ~np.isnan(cosines)
    known = cosines[is_known]
    if not len(known):
        return np.zeros(len(cosines))
    # A handful of entries says little about the spread, so a usual one is blended in.
    spread = math.sqrt((known.var() * len(known) + 0.1**2 * 5) / (len(known) + 5))
    by_chance = math.sqrt(2 * math.log(len(known) + 5))
    above: Array = np.maximum((cosines - known.mean()) / (spread * by_chance), 0)
    if len(known) < len(cosines):
        # An entry that is not embedded yet must not lose by it: its words stand in.
        above = np.where(is_known, above, scaled_words * above[is_known].max())
    return above
