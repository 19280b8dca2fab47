"""Finding what `remember` stored, by its words."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.results.answers import Hit
from threadgraph.results.nodes import Remembered
from threadgraph.search import question as questions
from threadgraph.search.hits import Ranked
from threadgraph.search.word_match import idf_of
from threadgraph.storage.falkordb import journal_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.text import excerpts, terms
from threadgraph.text.excerpts import Excerpt, Wanted
from threadgraph.values import times

_LEAST_SHARE = 0.3


class EpisodeMatch(NamedTuple):
    record: Remembered
    share: float
    """The share of the question's words that it has, weighted by their rarity."""
    wanted: Wanted


class Episodes:
    """An index of episodes. A match is read from the graph, so nothing forgotten is shown."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._lock = graph, threading.Lock()
        self._epoch, self._revision = "", 0
        self._postings: dict[str, set[str]] = defaultdict(set)
        self._instants: dict[str, int] = {}

    def count(self, term: str) -> int:
        return len(self._postings.get(term, ()))

    def matching(
        self, ranked: Ranked, most: int, start: int | None = None, end: int | None = None
    ) -> list[EpisodeMatch]:
        question, corpus = ranked.question, ranked.corpus
        with self._lock:
            if not self._instants:
                return []
            counts = {term: corpus.count(term) + self.count(term) for term in question.terms}
            size = corpus.rows + len(self._instants)
            rarities = {term: idf_of(max(count, 1), size) for term, count in counts.items()}
            wanted = ranked.wanted._replace(shares=excerpts.shares_by_rarity(rarities))
            shares: dict[str, float] = defaultdict(float)
            for term, share in wanted.shares.items():
                for each in self._postings.get(term, ()):
                    shares[each] += share
            instants = {each: self._instants[each] for each in shares}
        near = [
            each
            for each, at in instants.items()
            if shares[each] >= _LEAST_SHARE and (start or at) <= at <= (end or at)
        ]
        near.sort(key=lambda each: (-round(shares[each], 6), -instants[each]))
        found = map(
            journal_queries.as_result, journal_queries.episodes(self._graph, near[: 4 * most])
        )
        return [
            EpisodeMatch(each, shares[each.id], wanted)
            for each in found
            if questions.has_phrases(question, each.text)
        ][:most]

    def catch_up(self, head: Head) -> None:
        with self._lock:
            if head.epoch != self._epoch or head.revision < self._revision:
                self._epoch, self._revision = head.epoch, 0
                self._postings, self._instants = defaultdict(set), {}
            if head.revision != self._revision:
                added = journal_queries.episodes_since(self._graph, self._revision)
                for each in map(journal_queries.as_result, added):
                    self._instants[each.id] = times.parse(each.timestamp) or 0
                    for term in terms.terms(" ".join([each.text, each.task, *each.tags])):
                        self._postings[term].add(each.id)
                self._revision = head.revision


def among(hits: Sequence[Hit], matches: Sequence[EpisodeMatch]) -> list[Hit]:
    """Insert each episode before the first hit with less of the question, at that hit's score."""
    found = list(hits)
    for match in matches:
        shares = [_share(hit, match.wanted) for hit in found]
        at = next((at for at, share in enumerate(shares) if share < match.share - 1e-6), len(found))
        score = found[min(at, len(found) - 1)].score if found else round(match.share, 4)
        record = match.record
        hit = Hit(node_type="record", node_id=record.id, score=score, matched_fields=["text"])
        hit.record = record
        hit.passage = Excerpt("", record.text, match.wanted).text()
        found.insert(at, hit)
    return found


def _share(hit: Hit, wanted: Wanted) -> float:
    if hit.record:
        return 1
    node = hit.entry or hit.thread
    return wanted.share_in(f"{node.title if node else ''} {hit.passage}")
