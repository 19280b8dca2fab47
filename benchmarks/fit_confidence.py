"""Fits the regression by which `recall` tells that a store has nothing on a question.

python benchmarks/fit_confidence.py DATA_FOLDER --stores FOLDER

Each store is asked its own questions, and as many from sets on other subjects.
"""

import os
import random
from collections import defaultdict

import numpy as np
import question_sets

from threadgraph.search import confidence, searching
from threadgraph.search.filters import Filters

OTHER_SUBJECTS = {
    "beam": ["product"],
    "peps": ["product", "locomo"],
    "bugs": ["product", "locomo"],
    "meetings": ["beam", "locomo"],
}
WRONGLY_SILENT = 0.015


def evidence(collection, queries, stores):
    with question_sets.opened(collection, stores) as memory:
        searcher, head = memory._workspace.searcher, memory._catch_up()
        for query in queries:
            request = searching.Request(query=query.text, mode="hybrid", filters=Filters(), limit=1)
            yield confidence.evidence(searcher.rank(head, request), searcher.count)


def fit(groups, *, has_meaning):
    """Every group counts alike."""
    rows = np.concatenate([np.array(each, float) for each in groups.values()])
    rows[:, 0] *= has_meaning
    rows = np.c_[rows, np.ones(len(rows))]
    sizes = [len(each) for each in groups.values()]
    is_own = np.repeat([is_own for _, is_own in groups], sizes)
    shares, weights = np.repeat(1 / np.array(sizes), sizes), np.zeros(rows.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curve = (rows.T * (shares * chances * (1 - chances))) @ rows + 1e-4 * np.eye(len(weights))
        weights -= np.linalg.solve(curve, rows.T @ (shares * (chances - is_own)) + 1e-4 * weights)
    weights = weights.round(1)
    scores = np.split(rows[:, :-1] @ weights[:-1], np.cumsum(sizes)[:-1])
    own = (each for (_, is_own), each in zip(groups, scores, strict=True) if is_own)
    none_below = min(np.quantile(each, WRONGLY_SILENT) for each in own)
    return confidence.Model(
        tuple(weights[:-1].tolist()), round(float(none_below), 1), -float(weights[-1])
    )


def main():
    given = question_sets.fitting_arguments(__doc__)
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    sets, chance, groups = question_sets.read_all(given.data), random.Random(0), defaultdict(list)
    asked = {name: [query for each in sets[name] for query in each.queries] for name in sets}
    asked["product"] = [query for query in asked["meetings"] if query.kind == "product"]
    for name, collections in sets.items():
        others = [query for other in OTHER_SUBJECTS.get(name, ()) for query in asked[other]]
        for each in collections:
            drawn = chance.sample(others, min(len(others), 300 // len(collections)))
            found = list(evidence(each, each.queries + drawn, given.stores))
            groups[name, True] += found[: len(each.queries)]
            groups[name, False] += found[len(each.queries) :]
    groups = {key: each for key, each in groups.items() if each}
    print(f"WITH_MEANING = {fit(groups, has_meaning=True)}")
    print(f"BY_WORDS = {fit(groups, has_meaning=False)}")


if __name__ == "__main__":
    main()
