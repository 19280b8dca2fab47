"""Earlier decisions, and how alike each is to a new one. Pure."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from threadgraph.decisions.reading import Reading

Vector = NDArray[np.float32]
_MOST_OFFERS = 3
MODEL = "Xenova/all-MiniLM-L6-v2:int8"
"""The embedder that the least cosines were chosen for, with `benchmarks/decisions.py`."""
_NEAR_BY_MEANING, _NEAR_BY_WORDS = 0.3, 0.15
# Two full records of one project are much alike, whatever their subjects.
_NEAR_IF_BOTH_ARE_LONG = 0.6
_NORMED = 24
# In a small store, every word is rare.
_UNSEEN_DECISIONS = 20


class DecisionPool:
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

    def nearest(self, new: Reading, vector: Vector | None, allowed: NDArray[np.bool_]) -> list[int]:
        """The nearest rows, if they are near. `allowed` has a flag for each row.

        A pair is compared by meaning if both have a vector, and otherwise by words.
        """
        margins = self._by_words(new, allowed) - _NEAR_BY_WORDS
        if vector is not None and self._vectors is not None:
            rows = list(self.embedded)
            are_long = [new.is_long and self.readings[row].is_long for row in rows]
            least = np.where(are_long, _NEAR_IF_BOTH_ARE_LONG, _NEAR_BY_MEANING)
            margins[rows] = (self._vectors @ vector)[rows] - least
        return _best(margins * allowed, _MOST_OFFERS)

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
