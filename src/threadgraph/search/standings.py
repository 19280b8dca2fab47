"""Each row's standing, from the index alone, by the rule that the graph's entries are judged by."""

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from threadgraph.decision_rules import standing
from threadgraph.search.corpus import Corpus
from threadgraph.search.segment import LINK_TYPES, Array

_CODES = {name: code for code, name in enumerate(standing.ALL)}


class Standings(NamedTuple):
    codes: Array
    newer: Array
    older: Array
    """Each row in `older` is replaced by the row at the same place in `newer`."""

    def are(self, *names: str) -> Array:
        return np.array([name in names for name in standing.ALL])[self.codes]


_KNOWN: WeakKeyDictionary[Corpus, Standings] = WeakKeyDictionary()


def of(corpus: Corpus) -> Standings:
    if corpus not in _KNOWN:
        _KNOWN[corpus] = _judged(corpus)
    return _KNOWN[corpus]


def _judged(corpus: Corpus) -> Standings:
    codes = _stated(corpus)
    sources: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for kind in LINK_TYPES[1:]:
        for source, target in corpus.edges(kind):
            if not corpus.is_unmerged[target]:
                sources[target][kind].append(source)

    def causes(row: int) -> standing.Causes:
        by = sources.get(row) or defaultdict(list)
        reverts = [each for each in by["REVERTS"] if not causes(each).reverted_by]
        named = (by["SUPERSEDES"], by["AMENDS"], reverts)
        return standing.Causes(
            standing.ALL[codes[row]], (), False, *([*map(str, each)] for each in named)
        )

    pairs = []
    for row in sources:
        verdict, by = standing.judge(causes(row))
        codes[row] = _CODES[verdict]
        pairs += [(int(each), row) for each in by if verdict != standing.AMENDED]
    codes[corpus.is_unmerged] = _CODES[standing.UNMERGED]
    newer, older = np.array(pairs, np.intp).reshape(-1, 2).T
    return Standings(codes, newer, older)


def _stated(corpus: Corpus) -> Array:
    """The code of each row's standing, as its thread's status alone gives it."""
    labels, size = corpus.labels, corpus.size
    pairs = corpus["status"][size:].astype(np.int64) * len(labels) + corpus["source_kind"][size:]
    distinct, places = np.unique(pairs, return_inverse=True)
    split = (divmod(int(each), len(labels)) for each in distinct)
    codes = [
        _CODES[standing.of_status(labels[status], labels[kind] or None)] for status, kind in split
    ]
    return np.array(codes, np.int8)[places][corpus.thread_of]
