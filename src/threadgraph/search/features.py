"""What is measured of each entry for a question. The ranking is a weighted sum of these. Pure."""

import math
from collections.abc import Iterator

import numpy as np

from threadgraph.search import weights
from threadgraph.search.corpus import Similarity
from threadgraph.search.segment import Array
from threadgraph.search.word_match import WordMatch
from threadgraph.text.cues import Asks, Cue
from threadgraph.values import times

Feature = tuple[str, str, Array]
"""A feature is the signal that shows it, its weight's name, and its value for each entry."""
_SEEDS = 20
_LONG_THREAD = 100
_VERY_LONG = 4
_STRETCH, _SPEECH = (24, 8), (8, 8)
"""Each pair says how many turns before an entry and after it count as its surroundings."""


class Features:
    """Iterating gives each feature. `passing` has the rows that the filters allow."""

    def __init__(self, words: WordMatch, similarity: Similarity | None, passing: Array) -> None:
        corpus = self._corpus = words.corpus
        self._question, self._words = words.question, words
        self._size = size = corpus.size
        # The best row that can be returned sets the scale, or a filter would mute the words.
        best = words.scores[passing].max(initial=0) or words.in_diff.max() or words.scores.max()
        self._best_words = float(best or 1)
        self.words = words.scores / self._best_words
        # Without a model the words stand in, so that the other weights keep their proportions.
        self._has_meaning, own_words = similarity is not None, self.words[:size]
        self._meaning = _above_chance(similarity.overall, own_words) if similarity else own_words
        share = weights.MEANING_IN_OWN
        self._own: Array = (1 - share) * self.words[:size] + share * self._meaning
        """An entry's own match, from 0 to about 1. It is what neighbours and threads pass on."""
        self._in_title = words.in_title()[:size]
        # A short entry depends on its context. A long one says for itself what it is about.
        self._context = 1 / (1 + corpus["length"][:size] / weights.SELF_CONTAINED_LENGTH)
        # Among long entries a short one is an "ack", not the next turn of a conversation.
        usual = corpus.usual_lengths[corpus.thread_of[:size]]
        self._as_a_turn = np.minimum(self._context, 1 / (1 + usual / weights.SELF_CONTAINED_LENGTH))

    def __iter__(self) -> Iterator[Feature]:
        for part in (self._itself, self._neighbours, self._thread, self._asked):
            yield from part()

    def _itself(self) -> Iterator[Feature]:
        size, words = self._size, self._words
        yield "words", "words", self.words[:size]
        yield "words", "words_if_long", self.words[:size] * (1 - self._context)
        signal = "meaning" if self._has_meaning else "words"
        yield signal, "meaning", self._meaning
        yield signal, "meaning_if_long", self._meaning * (1 - self._context)
        # A long text has most words somewhere, so its title says more of what it is about.
        yield "title", "title", self._in_title * (1 - self._context)
        if identifiers := self._question.identifiers:
            found = sum(words.having(term)[:size] * words.idf.get(term, 0) for term in identifiers)
            yield "exact", "exact", _scaled(np.asarray(found))
        yield "references", "references", (references := self._references())
        if self._corpus.stands_alone.any():
            yield from self._commits(references)
        yield "substance", "event", self._context * self._has(Cue.TIME)
        yield "substance", "asking", self._as_a_turn * self._has(Cue.ASKS)
        # A match in few words is more likely to be what the entry is about.
        yield "length", "short", self._own * self._context
        unusual = np.log1p(np.minimum(self._corpus.relative_lengths[:size], _VERY_LONG))
        yield "length", "longer_than_usual", self._own * (1 - self._context) * unusual

    def _commits(self, references: Array) -> Iterator[Feature]:
        corpus, words, size = self._corpus, self._words, self._size
        is_a_commit = corpus.stands_alone
        yield "diff", "diff", words.in_diff[:size] / self._best_words
        # A subject line says what the commit did, and the body also tells of much else.
        yield "title", "subject", is_a_commit * self._in_title
        # Its pull request or its issue may say what its message leaves out.
        yield "references", "pull", is_a_commit * np.maximum(references - self._own, 0)
        # Whoever asks why wants the commit that began a thing, which may be old.
        if not self._question.wants_origin:
            yield "commit", "recent", corpus.commit_recency
        yield "commit", "substantial", corpus.commit_substance

    def _neighbours(self) -> Iterator[Feature]:
        corpus, own, share = self._corpus, self._own, self._as_a_turn
        # An answer often shares no word with the question just before it.
        yield "neighbours", "after_question", share * corpus.shifted(own * self._has(Cue.ASKS), 1)
        yield "neighbours", "words_nearby", share * self._words.nearby() / self._best_words
        # And what a person says is often restated in the long answer to it.
        answered = (1 - share) * corpus.shifted(own, -1) * self._has(Cue.ASKS)
        yield "neighbours", "before_answer", answered
        if self._question.is_a_sentence:
            yield from self._discussion()

    def _discussion(self) -> Iterator[Feature]:
        """In a long thread of short turns, a subject is named once and then talked about."""
        corpus, own = self._corpus, self._own
        share = self._as_a_turn * corpus.thread_sizes / (corpus.thread_sizes + _LONG_THREAD)
        yield "discussion", "stretch", share * _scaled(corpus.around(own**3, *_STRETCH))
        if Asks.FOR_MANY in self._question.asks:
            yield "discussion", "mere_mention", share * own
            if self._question.authors:
                speaking = corpus.around(self._named() * (1 - self._context), *_SPEECH)
                yield "discussion", "speaking", share * _scaled(speaking)

    def _thread(self) -> Iterator[Feature]:
        corpus, size = self._corpus, self._size
        thread, starts = corpus.thread_of[:size], corpus.thread_starts
        best = np.zeros(corpus.rows - size)
        best[thread[starts]] = np.maximum.reduceat(self._own, starts)
        behind = np.where(corpus.stands_alone, 0, best[thread] - self._own)
        yield "thread", "thread_best", self._as_a_turn * behind
        yield "thread", "thread_title", self.words[size:][thread]
        # Who asks how things are now does not want the entry that first raised them.
        is_now = Asks.FOR_THE_PRESENT in self._question.asks
        first = self.words[:size] if is_now else self._words.first_mentions() / self._best_words
        yield "thread", "first_mention", (1 - self._context) * first

    def _asked(self) -> Iterator[Feature]:
        question, corpus, own = self._question, self._corpus, self._own
        if question.authors:
            named = self._named()
            yield "author", "author", named
            yield "author", "author_match", named * own
        if Asks.OF_ONESELF in question.asks:
            yield "author", "first_person", self._has(Cue.FIRST_PERSON) * own
        if question.periods:
            yield "date", "date", self._nearness_in_time()
        if cue := question.wanted_cue:
            name = "asked_for_time" if cue is Cue.TIME else "asked_for_name"
            yield "answer", name, self._context * self._has(cue)
        if question.wants_decision or question.wants_origin:
            yield "answer", "asked_for_decision", corpus.is_decision[: self._size] * own

    def _named(self) -> Array:
        share = np.array([self._question.authors.get(label, 0) for label in self._corpus.labels])
        return share[self._corpus["agent"][: self._size]]

    def _nearness_in_time(self) -> Array:
        """This is 1 within a named period. It fades more slowly after it, as people write late."""
        instants, nearness = self._corpus["instant"][: self._size], np.zeros(self._size)
        for start, end in self._question.periods:
            days = np.maximum(np.maximum((start - instants) * 3, instants - end), 0) / times.DAY
            nearness = np.maximum(nearness, np.exp(-days / weights.DATE_REACH_DAYS))
        return nearness

    def _references(self) -> Array:
        """Each entry gains from the best match that cites it or that it cites."""
        own = np.concatenate([self._own, self.words[self._size :]])
        strong = np.flatnonzero(own >= max(own.max() / 2, 1e-9))
        seeds = strong[np.argsort(-own[strong], kind="stable")[:_SEEDS]]
        sources, targets = self._corpus.links(seeds)
        gain = np.zeros(self._corpus.rows)
        np.maximum.at(gain, targets, own[sources])
        np.maximum.at(gain, sources, own[targets])
        return gain[: self._size]

    def _has(self, cue: Cue) -> Array:
        """Cues tell the turns of a talk apart. In a commit's message they mean nothing."""
        corpus = self._corpus
        return (corpus["cues"][: self._size] & cue.value > 0) & ~corpus.stands_alone


def _scaled(scores: Array) -> Array:
    return scores / max(scores.max(initial=0), 1e-9)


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
