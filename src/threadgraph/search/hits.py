"""Choosing the best rows, and loading them as results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from threadgraph.results.answers import Hit
from threadgraph.results.nodes import Entry, Thread
from threadgraph.search import question as questions
from threadgraph.search.corpus import Corpus
from threadgraph.search.question import Question
from threadgraph.search.ranking import LEAST_SIMILARITY, Signals
from threadgraph.search.segment import Array
from threadgraph.storage.falkordb import thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.falkordb.symbol_queries import Loss
from threadgraph.text import excerpts, terms
from threadgraph.text.cues import Asks
from threadgraph.text.excerpts import Excerpt, Wanted
from threadgraph.values import topics

_DECIMALS = 6
_MOST_LINES = 20
_INDIRECT = ("id", "diff", "removed", "supersedes", "neighbours", "discussion", "date", "author")
"""These signals can make an entry a result though none of its own text matches."""


@dataclass
class Ranked:
    mode: str
    """The mode that was used. Without a model it may differ from the one asked for."""
    corpus: Corpus
    question: Question
    signals: Signals
    matches: Array
    idf: Mapping[str, float] = field(default_factory=dict)
    """The rarity of each of the question's terms."""
    model: str | None = None
    vector: Array | None = None
    best_cosine: float | None = None
    """The cosine of the nearest passage in the store."""
    losses: Sequence[Loss] = ()
    """The commits that removed or renamed a name that the question has."""
    notes: dict[int, str] = field(default_factory=dict)
    """What a reader of a row must know, such as that its code is gone."""
    nodes: dict[int, Entry | Thread] = field(default_factory=dict)
    """The rows that have been loaded so far."""
    _excerpts: dict[int, Excerpt] = field(default_factory=dict)

    @cached_property
    def wanted(self) -> Wanted:
        asks, shares = self.question.asks, excerpts.shares_by_rarity(self.idf)
        return Wanted(shares, Asks.FOR_A_REASON in asks, Asks.FOR_A_FIGURE in asks)

    def excerpt(self, row: int, entry: Entry) -> Excerpt:
        if row not in self._excerpts:
            self._excerpts[row] = Excerpt(entry.title, entry.body, self.wanted, self.cosines(row))
        return self._excerpts[row]

    def scores(self) -> Array:
        return sum(self.signals.values(), np.zeros(self.corpus.rows))

    def cosines(self, row: int) -> list[float]:
        """The question's cosine with each passage of an entry. Empty if either lacks a vector."""
        if self.model is None or self.vector is None:
            return []
        vectors = self.corpus.passage_vectors(row, self.model)
        return [] if vectors is None else (vectors @ self._unit_vector).tolist()

    @cached_property
    def _unit_vector(self) -> Array:
        assert self.vector is not None
        unit: Array = self.vector / np.linalg.norm(self.vector)
        return unit


class Found(NamedTuple):
    row: int
    node: Entry | Thread
    score: float


def best_hits(graph: Graph, ranked: Ranked, limit: int, *, explain: bool = False) -> list[Hit]:
    return [_hit(ranked, *each, explain) for each in best_rows(graph, ranked, limit)]


def best_rows(graph: Graph, ranked: Ranked, limit: int) -> list[Found]:
    """Load the best rows. A thread is among them only if none of its entries is."""
    corpus, scores = ranked.corpus, ranked.scores()
    chosen: dict[int, Entry | Thread] = {}
    covered: set[int] = set()
    order = _best_first(corpus, scores, ranked.matches, limit)
    # Some rows will turn out to lack a quoted phrase, so more are loaded at a time.
    spare = 50 if ranked.question.phrases else 0
    while len(chosen) < limit and (rows := list(islice(order, limit - len(chosen) + spare))):
        for row, node in load(graph, ranked, rows):
            thread_row = corpus.size + int(corpus.thread_of[row])
            is_wanted = len(chosen) < limit and not (row == thread_row and row in covered)
            if is_wanted and _has_phrases(ranked.question, node):
                chosen.pop(thread_row, None)
                covered.add(thread_row)
                chosen[row] = node
    return [Found(row, node, float(scores[row])) for row, node in chosen.items()]


def first_rows(ranked: Ranked, limit: int) -> list[int]:
    return [*islice(_best_first(ranked.corpus, ranked.scores(), ranked.matches, limit), limit)]


def _best_first(corpus: Corpus, scores: Array, matches: Array, expected: int) -> Iterator[int]:
    """Yield rows by score, sorting only as many as are asked for. Of equals, the newer is first."""
    rows = np.flatnonzero(matches)
    rounded = scores[rows].round(_DECIMALS)
    while len(rows):
        expected = expected * 4
        least = np.partition(rounded, -expected)[-expected] if expected < len(rows) else -np.inf
        top = rounded >= least
        order = np.lexsort((-corpus["instant"][rows[top]], -rounded[top]))
        yield from map(int, rows[top][order])
        rows, rounded = rows[~top], rounded[~top]


def load(graph: Graph, ranked: Ranked, rows: list[int]) -> list[tuple[int, Entry | Thread]]:
    corpus = ranked.corpus
    keys = {row: corpus.key(row) for row in rows if row not in ranked.nodes}
    nodes: dict[str, Entry | Thread] = {}
    if entries := [key for row, key in keys.items() if row < corpus.size]:
        nodes |= thread_queries.entries(graph, entries)
    if threads := [key for row, key in keys.items() if row >= corpus.size]:
        nodes |= {topics.topic_key(t.topic): t for t in thread_queries.threads(graph, threads)}
    ranked.nodes |= {row: nodes[key] for row, key in keys.items() if key in nodes}
    return [(row, ranked.nodes[row]) for row in rows if row in ranked.nodes]


def _texts(node: Entry | Thread) -> dict[str, str]:
    own = {"body": node.body} if isinstance(node, Entry) else {"topic": node.topic}
    return {"title": node.title, **own, "summary": node.summary}


def text_of(node: Entry | Thread) -> str:
    return " \n. ".join(_texts(node).values())


def _has_phrases(question: Question, node: Entry | Thread) -> bool:
    return not question.phrases or questions.has_phrases(question, text_of(node))


def _hit(ranked: Ranked, row: int, node: Entry | Thread, score: float, explain: bool) -> Hit:
    wanted, words = set(ranked.question.terms), ranked.signals.get("words")
    texts = _texts(node) if words is None or words[row] else {}
    fields = [name for name, text in texts.items() if terms.has_any(text, wanted)]
    shares = {
        name: round(float(values[row]), 4) for name, values in ranked.signals.items() if values[row]
    }
    hit = Hit(
        node_type=node.type,
        node_id=node.entry_id if isinstance(node, Entry) else node.topic,
        score=round(score, 4),
        matched_fields=fields,
        note=ranked.notes.get(row, ""),
        signals=shares if explain else None,
    )
    if isinstance(node, Thread):
        hit.thread = node
        return hit
    excerpt = ranked.excerpt(row, node)
    cosines = excerpt.cosines
    hit.entry, hit.passage = node, excerpt.text()
    hit.section, hit.line = place_of(node, excerpt, ranked.wanted)
    if cosines and (max(cosines) >= LEAST_SIMILARITY or not wanted):
        hit.matched_fields.append("embedding")
    if not hit.matched_fields:
        hit.matched_fields += [name for name in _INDIRECT if name in shares]
    return hit


def place_of(entry: Entry, excerpt: Excerpt, wanted: Wanted) -> tuple[str | None, int | None]:
    """The heading that an excerpt stands under and, in a document, the line that matches best."""
    if entry.source_line is None:
        return excerpt.section or None, None
    first = entry.source_line + entry.body.count("\n", 0, excerpt.start)
    lines = entry.body[excerpt.start :].partition("\n\n")[0].split("\n")[:_MOST_LINES]
    line = first + max(range(len(lines)), key=lambda at: wanted.share_in(lines[at]))
    headings = (each.partition(" ") for each in entry.source_headings)
    above = [text for at, _, text in headings if at.isdecimal() and int(at) <= line]
    return above[-1] if above else None, line


def key_of(entry: Entry) -> str:
    return topics.entry_key(topics.topic_key(entry.thread_topic), entry.entry_id)
