"""How alike threads are: by their entries' vectors and their words, or by words alone."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threadgraph.enrich import packed_vectors
from threadgraph.enrich.backlog import Enricher
from threadgraph.errors import InputError, ModelError
from threadgraph.graph import describing, naming
from threadgraph.results.answers import Neighbour, Related
from threadgraph.storage.falkordb import thread_queries, walking
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import terms
from threadgraph.text.messages import Arg, message
from threadgraph.text.notices import Notify
from threadgraph.values import topics
from threadgraph.values.batching import batches

_LEAST_SIMILARITY = 0.08
_FAR_BEHIND = 0.6
_ENTRIES_SAMPLED = 12
_WAIT_FOR_ENTRIES = 200
_MOST_TERMS = 4096
# Unrelated texts have a cosine of about this much under small embedding models.
_USUAL_COSINE = 0.2
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}(?![^\W_])")

_Matrix = NDArray[np.float32]


class Profiles:
    """Some threads, in order of topic, each with what it is about."""

    def __init__(self, graph: Graph, names: Sequence[str], model: str | None) -> None:
        """Without a `model`, the threads are compared by their words alone."""
        self.topics: list[str] = []
        self.handles: list[int] = []
        self._spellings: dict[str, str] = {}
        counts, vectors = [], []
        for keys in batches(sorted(set(map(topics.topic_key, names))), 200):
            for each in sorted(walking.profiles(graph, keys, most=_ENTRIES_SAMPLED, model=model)):
                self.topics.append(each.topic)
                self.handles.append(each.handle)
                counts.append(self._count_terms(f"{each.topic} {each.title}", each.texts))
                vectors.append(_mean_vector(each.vectors))
        having = Counter(term for each in counts for term in each)
        idf = {term: math.log((len(counts) + 1) / count) for term, count in having.items()}
        self._weights = [
            _unit({term: math.sqrt(count) * idf[term] for term, count in each.items()})
            for each in counts
        ]
        self._shared = [term for term, count in having.most_common(_MOST_TERMS) if count > 1]
        self._vectors = vectors

    def similarity(self, rows: slice = slice(None)) -> _Matrix:
        """The similarity, from 0 to 1, of each of `rows` to every thread."""
        words = self._word_matrix()
        alike: _Matrix = words[rows] @ words.T
        size = max(map(len, self._vectors), default=0)
        if size:
            has = np.array([len(vector) == size for vector in self._vectors])
            vectors = np.zeros((len(has), size), np.float32)
            vectors[has] = [vector for vector in self._vectors if len(vector) == size]
            meaning = ((vectors[rows] @ vectors.T - _USUAL_COSINE) / (1 - _USUAL_COSINE)).clip(0)
            alike = np.where(has[rows, None] & has, (alike + meaning) / 2, alike).astype(np.float32)
        return alike

    def shared_words(self, members: Sequence[int], most: int) -> list[str]:
        """The words that several of these threads use and few others do."""
        found: dict[str, list[float]] = {}
        for member in members:
            for term, weight in self._weights[member].items():
                found.setdefault(term, []).append(weight)
        # The largest weight is left out, so that no one thread can name the group.
        scores = {term: (sum(each) - max(each), sum(each)) for term, each in found.items()}
        best = sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:most]
        return [self._spellings[term] for term in [t for t in best if scores[t][0]] or best]

    def _count_terms(self, name: str, texts: list[tuple[str | None, str | None]]) -> Counter[str]:
        """Names and titles say more than bodies, so their words count several times."""
        counted: Counter[str] = Counter()
        titles, bodies = (" ".join(each[at] or "" for each in texts) for at in (0, 1))
        for text, times in ((name, 8), (titles, 4), (bodies, 1)):
            for word, count in Counter(_WORD.findall(text)).items():
                found = [t for t in terms.token_terms(word.lower()) if not terms.is_stop(t)]
                for term in found:
                    counted[term] += times * count
                    self._spellings.setdefault(term, term if found[1:] else word.lower())
        return counted

    def _word_matrix(self) -> _Matrix:
        column = {term: at for at, term in enumerate(self._shared)}
        matrix = np.zeros((len(self._weights), len(column)), np.float32)
        for row, weights in zip(matrix, self._weights, strict=True):
            known = [term for term in weights if term in column]
            row[[column[term] for term in known]] = [weights[term] for term in known]
        return matrix


def suggest(graph: Graph, enricher: Enricher, name: str, *, limit: int, notify: Notify) -> Related:
    """Threads that are like this thread, or like this entry's, and have no link to or from it."""
    start = naming.resolve(graph, name)
    node = describing.nodes(graph, [start.handle])[start.handle]
    topic = node.properties.get("topic") or node.properties.get("thread_topic")
    if topic is None:
        problem = f" compares threads, and {node.id} is not a thread or an entry."
        raise InputError(message(Arg("suggest"), problem))
    linked = {topic, *walking.linked_topics(graph, topics.topic_key(topic))}
    model = vector_model(graph, enricher, notify)
    profiles = Profiles(graph, [*thread_queries.all_topics(graph), topic], model)
    own = profiles.topics.index(topic)
    alike = profiles.similarity(slice(own, own + 1))[0]
    alike[[each in linked for each in profiles.topics]] = 0
    best = nearest(alike, limit)
    nodes = describing.nodes(graph, (profiles.handles[at] for at in best))
    results = [
        Neighbour(
            **dict(nodes[profiles.handles[at]]),
            score=round(float(alike[at]), 3),
            why=", ".join(profiles.shared_words([own, at], 5)),
        )
        for at in best
    ]
    return Related(node=node, results=results)


def nearest(alike: _Matrix, most: int) -> list[int]:
    """The best places in a row of similarity, without those that are faint or far behind."""
    least = max(_LEAST_SIMILARITY, _FAR_BEHIND * alike.max())
    return [at for at in np.argsort(-alike, kind="stable")[:most].tolist() if alike[at] >= least]


def vector_model(graph: Graph, enricher: Enricher, notify: Notify) -> str | None:
    """The model to compare by. A small backlog is embedded now, and a large one gives None."""
    models = enricher.models
    try:
        if models.fetched_embedder(required=False) is None:
            return None
        model = models.vector_model()
    except ModelError as error:
        notify(f"Comparing by words only. {error}")
        return None
    missing = enricher.counts().unembedded
    if missing > _WAIT_FOR_ENTRIES:
        enricher.trigger()
        notify(
            f"Comparing by words only, as {missing:,} entries are not embedded yet. "
            "`threadgraph build` finishes the work."
        )
        return None
    if missing:
        enricher.embed_now()
    return model


def _mean_vector(packed: list[str]) -> _Matrix:
    """The mean of some entries' vectors, each entry counting alike. Empty if there are none."""
    if not packed:
        return np.zeros(0, np.float32)
    means = [_normalised(_normalised(packed_vectors.unpack(each)).mean(axis=0)) for each in packed]
    return _normalised(np.mean(means, axis=0))


def _normalised(vectors: NDArray[Any]) -> _Matrix:
    floats = vectors.astype(np.float32)
    unit: _Matrix = floats / np.linalg.norm(floats, axis=-1, keepdims=True).clip(1e-9)
    return unit


def _unit(weights: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values()) or 1
    return {term: weight / length for term, weight in weights.items()}
