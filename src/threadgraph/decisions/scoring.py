"""Whether a decision seems to change a similar one. Pure.

Likeness alone cannot tell a change from a neighbour: "Sign webhooks" is as near to "Retry webhooks
five times" as "Retry for three days" is. So the score also has how much the new one reads as a
change, by two linear classifiers. `benchmarks/decisions.py --fit` makes weights.json.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from threadgraph.decisions.pool import Likeness, Vector
from threadgraph.decisions.reading import Reading

MOST_OFFERS = 3
# Wording speaks for every candidate alike, so it must not carry the distant ones along.
_CLOSE_SECOND = 0.5
# "We chose MySQL for billing" has no sign of a change. So much likeness is enough by itself.
_PLAINLY_ALIKE = 0.33


class Weights(NamedTuple):
    model: str
    """The embedder that they were fitted for."""
    words: dict[str, float]
    vector: list[float]
    signals: dict[str, list[float]]
    """By `case_of`: a weight for each of `signals`, and then the bias."""


@cache
def fitted() -> Weights:
    return Weights(**json.loads(files(__package__).joinpath("weights.json").read_bytes()))


def case_of(new: Reading, *, has_vector: bool) -> str:
    """A full record always tells of a problem, so its wording says less."""
    return f"{'long' if new.is_long else 'short'} by {'meaning' if has_vector else 'words'}"


def signals(weights: Weights, new: Reading, vector: Vector | None, alike: Likeness) -> list[float]:
    by_words = sum(weights.words.get(word, 0) for word in new.words) / (len(new.words) + 1) ** 0.5
    by_meaning = 0.0 if vector is None else float(vector @ np.array(weights.vector))
    return [alike.meaning, alike.words, new.cues, by_words, by_meaning]


def ranked(
    weights: Weights, new: Reading, vector: Vector | None, found: Sequence[Likeness]
) -> dict[int, float]:
    """The scores of the rows that are worth asking about, the best first."""
    *factors, bias = weights.signals[case_of(new, has_vector=vector is not None)]
    scores = {
        each.row: max(
            float(np.dot(factors, signals(weights, new, vector, each)) + bias),
            factors[0] * (each.meaning - _PLAINLY_ALIKE),
        )
        for each in found
        if (each.words if vector is None else max(each.meaning, each.words)) > 0
    }
    return {
        row: scores[row] for row in sorted(scores, key=lambda row: -scores[row]) if scores[row] > 0
    }


def chosen(scores: dict[int, float]) -> list[int]:
    best = max(scores.values(), default=0)
    return [row for row, score in scores.items() if score > best - _CLOSE_SECOND][:MOST_OFFERS]
