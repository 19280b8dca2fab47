"""Embedding entries, passage by passage."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from threadgraph.enrich import packed_vectors
from threadgraph.enrich.inference import vectors
from threadgraph.enrich.inference.embedder import Embedder
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError
from threadgraph.storage.falkordb import enrich_queries
from threadgraph.storage.falkordb.enrich_queries import Derived, Text
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import passages
from threadgraph.text.notices import Progress
from threadgraph.values.batching import batches

_ENTRIES_FETCHED = 128
# So many passages are about a second's work, which is all that an interruption can lose.
_PASSAGES_SAVED_TOGETHER = 128


class EmbeddingRun:
    """Embeds and saves, and keeps counts that hold even if a failure stops it halfway."""

    def __init__(self, graph: Graph, embedder: Embedder, model: str, progress: Progress) -> None:
        self._graph, self._embedder, self.model, self._progress = graph, embedder, model, progress
        self.embedded = self.reused = 0
        self.problems: list[str] = []

    def entries(self, keys: Sequence[str], cached: Mapping[str, str]) -> None:
        """`cached` has packed vectors by content hash. Raises ModelUnavailableError."""
        done = 0
        for batch in batches(keys, _ENTRIES_FETCHED):
            texts = enrich_queries.texts(self._graph, batch)
            reused = {
                text.key: Derived(text.key, text.content_hash, packed)
                for text in texts
                if (packed := cached.get(text.content_hash)) and self._fits(packed, text.body)
            }
            enrich_queries.save_vectors(self._graph, list(reused.values()), self.model)
            self.reused += len(reused)
            done += len(reused)
            waiting: dict[Text, list[str]] = {}
            todo = [text for text in texts if text.key not in reused]
            for text in todo:
                waiting[text] = passages.to_embed(text.title, text.body)
                if text is todo[-1] or sum(map(len, waiting.values())) >= _PASSAGES_SAVED_TOGETHER:
                    self._progress("Embedding", done, len(keys))
                    self._embed(waiting)
                    done += len(waiting)
                    waiting = {}
        self._progress("Embedding", len(keys), len(keys))

    def lessons(self) -> None:
        texts = enrich_queries.unembedded_lessons(self._graph, self.model)
        for batch in batches(list(texts), 64):
            packed = self._packed([passages.split(texts[node_id])[:1] for node_id in batch])
            made = {node_id: each for node_id, each in zip(batch, packed, strict=True) if each}
            enrich_queries.save_lesson_vectors(self._graph, made, self.model)

    def _embed(self, waiting: Mapping[Text, list[str]]) -> None:
        packed = zip(waiting, self._packed(list(waiting.values())), strict=True)
        made = [Derived(text.key, text.content_hash, each) for text, each in packed if each]
        enrich_queries.save_vectors(self._graph, made, self.model)
        self.embedded += len(made)

    def _fits(self, packed: str, body: str) -> bool:
        """A damaged cache must not put vectors of another shape in the graph."""
        return packed_vectors.unpack(packed).shape == (len(passages.split(body)), self._dimensions)

    @cached_property
    def _dimensions(self) -> int:
        return len(vectors.fingerprint(self._embedder))

    def _packed(self, groups: list[list[str]]) -> list[str | None]:
        """The vectors of each group of texts. One that the model refuses does not fail the rest."""
        distinct = list(dict.fromkeys(text for group in groups for text in group))
        try:
            made = dict(zip(distinct, self._embedder.embed(distinct), strict=True))
        except ModelUnavailableError:
            raise
        except ModelError as error:
            if len(groups) > 1:
                return [self._packed([group])[0] for group in groups]
            self.problems.append(str(error))
            return [None]
        return [packed_vectors.pack(np.stack([made[text] for text in group])) for group in groups]
