"""Ranking the records of one file: BM25, fused with cosine by reciprocal rank."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from threadgraph.memory.records import MemoryRecord, RetrievedItem
from threadgraph.text import terms

# These are the usual values of BM25's k1 and b, and of the k of reciprocal rank fusion.
_SATURATION, _LENGTH_PENALTY, _FUSION = 1.2, 0.75, 60


class Embedding(Protocol):
    def embed(self, texts: list[str]) -> list[list[float]]: ...


class Reranker(Protocol):
    def rerank(self, query: str, items: list[RetrievedItem], *, k: int) -> list[RetrievedItem]: ...


class HashingEmbedding:
    """Counts of hashed terms: no model, so it knows nothing of meaning."""

    def __init__(self, dim: int = 256) -> None:
        """Choose the size of the vectors.

        Args:
            dim: Their length.
        """
        self.dim = dim

    def embed(self, texts: list[str]) -> list[list[float]]:
        """A vector of unit length for each text.

        Args:
            texts: What to embed.
        """
        counted = (
            Counter(zlib.crc32(t.encode()) % self.dim for t in terms.terms(text)) for text in texts
        )
        scaled = ((counts, math.hypot(*counts.values()) or 1) for counts in counted)
        return [[counts[at] / length for at in range(self.dim)] for counts, length in scaled]


class LexicalOverlapReranker:
    def rerank(self, query: str, items: list[RetrievedItem], *, k: int) -> list[RetrievedItem]:
        """Those that share most words with the query come first.

        Args:
            query: The words to match.
            items: The results to reorder.
            k: The most to return.
        """
        wanted = set(terms.query_terms(query))
        return sorted(
            items, key=lambda item: -len(wanted.intersection(terms.terms(item.record.text)))
        )[:k]


def cosine(one: Sequence[float] | None, other: Sequence[float] | None) -> float:
    if not one or not other or len(one) != len(other):
        return 0.0
    lengths = math.hypot(*one) * math.hypot(*other)
    return sum(a * b for a, b in zip(one, other, strict=True)) / lengths if lengths else 0.0


def ranked(
    records: Sequence[MemoryRecord], query: str, vector: Sequence[float] | None
) -> list[RetrievedItem]:
    """Every record, best first, as in riptide: one that matches nothing comes last."""
    fused = [0.0] * len(records)
    for scores in (_bm25(records, query), [cosine(vector, record.embedding) for record in records]):
        order = sorted(
            (at for at, score in enumerate(scores) if score > 0),
            key=scores.__getitem__,
            reverse=True,
        )
        for rank, at in enumerate(order, 1):
            fused[at] += 1 / (_FUSION + rank)
    items = [
        RetrievedItem(record=record, score=score)
        for record, score in zip(records, fused, strict=True)
    ]
    return sorted(items, key=lambda item: -item.score)


def _bm25(records: Sequence[MemoryRecord], query: str) -> list[float]:
    counted = [Counter(terms.terms(record.text)) for record in records]
    mean_length = sum(each.total() for each in counted) / max(len(counted), 1) or 1
    scores = [0.0] * len(records)
    for term in terms.query_terms(query):
        having = [at for at, each in enumerate(counted) if term in each]
        rarity = math.log(1 + (len(records) - len(having) + 0.5) / (len(having) + 0.5))
        for at in having:
            norm = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * counted[at].total() / mean_length
            scores[at] += rarity * counted[at][term] / (counted[at][term] + _SATURATION * norm)
    return scores
