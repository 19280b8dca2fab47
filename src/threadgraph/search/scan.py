"""Searching while there is no index: the engine scans for the words, and the best are ranked."""

from collections import Counter
from collections.abc import Mapping

from threadgraph.domain.text import terms
from threadgraph.search import documents, segment
from threadgraph.search.corpus import Corpus
from threadgraph.search.question import Question
from threadgraph.search.segment import Array, Segment
from threadgraph.search.word_match import idf_of
from threadgraph.storage.falkordb import search_queries
from threadgraph.storage.falkordb.graph import Graph

_MOST_ENTRIES = 2000
_MOST_WORDS = 12


class Candidates(Corpus):
    """Some of the entries, with the term frequencies of the whole store."""

    def __init__(self, part: Segment, counts: Mapping[str, int], total: int) -> None:
        super().__init__([part])
        self._counts, self._total = counts, total

    def frequency(self, term: str, rows: Array) -> tuple[int, int]:
        return self._counts.get(_as_written(term)) or len(rows), self._total


def candidates(graph: Graph, question: Question) -> Candidates:
    """The entries with the most and the rarest of the question's words."""
    stems = {_as_written(term) for term in question.terms[:_MOST_WORDS]}
    typed = {word.lower() for word in terms.words(question.text)[:_MOST_WORDS]} - terms.STOP_WORDS
    # `broke` and `Zürich` do not hold their own terms.
    words = sorted(stems | {word for word in typed if not any(stem in word for stem in stems)})
    groups, counts = search_queries.containing(graph, words, _MOST_ENTRIES), Counter[str]()
    for group in groups:
        counts.update(dict.fromkeys(group.words, group.total))
    # Read after the scan, so that each entry has its thread.
    _, total, _, threads, _ = search_queries.changed_since(graph, 0)
    groups.sort(key=lambda group: -sum(idf_of(counts[word], total) for word in group.words))
    keys = [key for group in groups for key in reversed(group.keys)][:_MOST_ENTRIES]
    entries = search_queries.entries(graph, keys)
    found = [*map(documents.of_thread, threads), *map(documents.of_entry, entries)]
    return Candidates(segment.build(found), counts, total)


def _as_written(term: str) -> str:
    """What the forms of a word start with. The stemmer makes `retri` of `retry`."""
    bare = terms.unmarked(term)
    return bare[:-1] if len(bare) > 3 and bare[-1] in "ie" else bare
