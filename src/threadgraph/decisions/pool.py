"""Earlier decisions, and how alike each is to a new one. Pure."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from threadgraph.decisions.reading import Reading

Vector = NDArray[np.float32]
CANDIDATES = 8
# What is usual for this decision and this store, going by the runners-up. They are assumed
# where there are too few.
_RUNNERS_UP = slice(2, 7)
_USUAL_COSINE = 0.2
_NORMED = 24
# In a small store, every word is rare.
_UNSEEN_DECISIONS = 20


class Likeness(NamedTuple):
    row: int
    meaning: float
    words: float
    """Both are cosines, less what is usual."""


class Pool:
    def __init__(self) -> None:
        self.readings: list[Reading] = []
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._vectors: Vector | None = None
        self.embedded: set[int] = set()

    def add(self, reading: Reading) -> int:
        row = len(self.readings)
        self.readings.append(reading)
        for term, weight in reading.terms.items():
            self._postings[term] += [row] * weight
        return row

    def set_vector(self, row: int, vector: Vector) -> None:
        if self._vectors is None or row >= len(self._vectors):
            grown = np.zeros((2 * len(self.readings), len(vector)), np.float32)
            if self._vectors is not None:
                grown[: len(self._vectors)] = self._vectors
            self._vectors = grown
        self._vectors[row] = vector / np.linalg.norm(vector)
        self.embedded.add(row)

    def vector(self, row: int) -> Vector | None:
        return self._vectors[row] if self._vectors is not None and row in self.embedded else None

    def nearest(
        self, new: Reading, vector: Vector | None, allowed: NDArray[np.bool_]
    ) -> list[Likeness]:
        """The best by words and the best by meaning. `allowed` has a flag for each row."""
        words, meaning = self._by_words(new, allowed), np.zeros(len(allowed), np.float32)
        if vector is not None and self._vectors is not None:
            known = self._vectors[: len(allowed)] @ vector
            meaning[: len(known)] = known * allowed[: len(known)]
        rows = {row for scores in (words, meaning) for row in _best(scores, CANDIDATES)}
        usual_meaning = _usual(meaning, _USUAL_COSINE) if vector is not None else 0
        usual_words = _usual(words, 0)
        return [
            Likeness(row, float(meaning[row] - usual_meaning), float(words[row] - usual_words))
            for row in sorted(rows)
        ]

    def _by_words(self, new: Reading, allowed: NDArray[np.bool_]) -> Vector:
        """The cosine of TF-IDF vectors, for the rows that share most."""
        shared, cosines = np.zeros(len(allowed)), np.zeros(len(allowed), np.float32)
        for term, weight in new.terms.items():
            if rows := self._postings.get(term):
                shared += (
                    np.bincount(rows, minlength=len(allowed)) * weight * self._rarity(term) ** 2
                )
        length = self._length(new)
        for row in _best(shared * allowed, _NORMED):
            cosines[row] = shared[row] / length / self._length(self.readings[row])
        return cosines

    def _rarity(self, term: str) -> float:
        return math.log(
            1 + (len(self.readings) + _UNSEEN_DECISIONS) / (1 + len(self._postings.get(term, ())))
        )

    def _length(self, reading: Reading) -> float:
        return math.hypot(*(weight * self._rarity(term) for term, weight in reading.terms.items()))


def _best(scores: NDArray[np.floating], most: int) -> list[int]:
    return [int(row) for row in np.argsort(-scores, kind="stable")[:most] if scores[row] > 0]


def _usual(scores: Vector, assumed: float) -> float:
    found = [float(scores[row]) for row in _best(scores, _RUNNERS_UP.stop)]
    return float(np.mean([*found, *[assumed] * _RUNNERS_UP.stop][_RUNNERS_UP]))
