"""Fits the ranking's weights to all the sets at once, and scores each set with it left out.

python benchmarks/fit_weights.py DATA_FOLDER --stores FOLDER

It minimises the cross-entropy between the softmax of the scores and the right entries.
"""

import os
from statistics import mean
from typing import NamedTuple

import numpy as np
import question_sets

from threadgraph.search import features, searching
from threadgraph.search.filters import Filters
from threadgraph.search.weights import JUDGED
from threadgraph.search.word_match import WordMatch

# LoCoMo and the meetings are harder and larger than the bugs' 46 queries.
SHARES = {"beam": 1, "meetings": 1.5, "peps": 1, "locomo": 1.5, "bugs": 0.5}
PENALTY = 2e-4


class Example(NamedTuple):
    query: question_sets.Query
    values: dict[str, np.ndarray]
    ids: np.ndarray


def examples(collection, stores):
    with question_sets.opened(collection, stores) as memory:
        searcher, head = memory._workspace.searcher, memory._catch_up()
        for query in collection.queries:
            filters = Filters(end_time=query.end_time)
            request = searching.Request(query=query.text, mode="hybrid", filters=filters, limit=10)
            ranked = searcher.rank(head, request)
            corpus, question = ranked.corpus, ranked.question
            passing, words = filters.passing(corpus), WordMatch(corpus, question)
            similarity = corpus.similarity(ranked.model, ranked.vector)
            found = features.Features(words, similarity, passing)
            rows = np.flatnonzero(passing[: corpus.size])
            ids = np.array([corpus.key(row).rpartition("/")[2] for row in rows])
            yield Example(query, {name: values[rows] for _, name, values in found}, ids)


def fit(sets):
    kept = [
        (each, right, SHARES[name] / len(found))
        for name, found in sets.items()
        for each in found
        if (right := np.isin(each.ids, list(each.query.relevant))).any()
    ]
    names = sorted({name for each, *_ in kept for name in each.values} - JUDGED.keys())
    rows = np.concatenate(
        [np.column_stack([e.values.get(n, np.zeros(len(e.ids))) for n in names]) for e, *_ in kept]
    )
    fixed = np.concatenate([scores(each, JUDGED) for each, *_ in kept])
    wanted = np.concatenate([right / right.sum() for _, right, _ in kept])
    sizes, shares = [len(each.ids) for each, *_ in kept], np.array([share for *_, share in kept])
    starts, shares = np.cumsum([0, *sizes[:-1]]), shares / shares.sum()
    by_row = np.repeat(shares, sizes)

    def softmax(weights):
        raised = np.exp(rows @ weights + fixed)
        return raised / np.repeat(np.add.reduceat(raised, starts), sizes)

    def loss(weights):
        return PENALTY / 2 * weights @ weights - (by_row * wanted) @ np.log(softmax(weights))

    weights = np.zeros(len(names))
    for _ in range(10):  # Newton's method.
        chances = softmax(weights)
        means = np.add.reduceat(rows * chances[:, None], starts)
        curve = (rows.T * (chances * by_row)) @ rows - (means.T * shares) @ means
        slope = rows.T @ ((chances - wanted) * by_row) + PENALTY * weights
        step = np.linalg.solve(curve + PENALTY * np.eye(len(names)), slope)
        while not loss(weights - step) <= loss(weights) + 1e-9:
            step /= 2
        weights -= step
    return dict(zip(names, weights.round(1).tolist(), strict=True))


def scores(example, weights):
    return sum(weights.get(name, 0) * values for name, values in example.values.items())


def measure(name, found, weights):
    ranked = (e.ids[np.argsort(-scores(e, weights | JUDGED), kind="stable")[:10]] for e in found)
    label, of = question_sets.MEASURES[name]
    score = mean(of(each.query, list(ids)) for each, ids in zip(found, ranked, strict=True))
    return f"{name} {label} {score:.3f}"


def main():
    given = question_sets.fitting_arguments(__doc__)
    os.environ["THREADGRAPH_BACKGROUND"] = "off"
    sets = {
        name: [example for each in collections for example in examples(each, given.stores)]
        for name, collections in question_sets.read_all(given.data).items()
    }
    weights = fit(sets)
    print(f"FITTED = {weights}")
    for name, found in sets.items():
        others = fit({other: sets[other] for other in sets if other != name})
        print(f"{measure(name, found, weights)}; left out: {measure(name, found, others)}")


if __name__ == "__main__":
    main()
