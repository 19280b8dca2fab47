"""Embedding entries, passage by passage."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from threadgraph.domain import sources
from threadgraph.enrich import packed_vectors
from threadgraph.enrich.inference import vectors
from threadgraph.enrich.inference.embedder import Embedder
from threadgraph.enrich.inference.failures import ModelUnavailableError
from threadgraph.errors import ModelError
from threadgraph.storage import shared_vectors
from threadgraph.storage.falkordb import enrich_queries
from threadgraph.storage.falkordb.enrich_queries import Derived, Text
from threadgraph.storage.sync.store import Store
from threadgraph.text import passages
from threadgraph.values import ids
from threadgraph.values.batching import batches

_ENTRIES_FETCHED = 128
# So many passages are about a second's work, which is all that an interruption can lose.
_PASSAGES_SAVED_TOGETHER = 128


class EmbeddingRun:
    """Embeds and saves, and keeps counts that hold even if a failure stops it halfway."""

    def __init__(self, store: Store, embedder: Embedder, model: str, *, is_fresh: bool) -> None:
        """A fresh run takes no vector from the user's other clones."""
        self._graph, self._embedder, self.model = store.graph, embedder, model
        self._progress, self._tenant, self._is_fresh = store.progress, store.layout.tenant, is_fresh
        self._has_clones = bool(store.repository() or store.code_repository())
        self.embedded = self.reused = 0
        self.problems: list[str] = []

    def entries(self, keys: Sequence[str], cached: Mapping[str, str]) -> None:
        """`cached` has packed vectors by content hash. Raises ModelUnavailableError."""
        done = 0
        for batch in batches(keys, _ENTRIES_FETCHED):
            parts = {each: _passages(each) for each in enrich_queries.texts(self._graph, batch)}
            shared = {} if self._is_fresh else self._of_other_clones(parts)
            reused = {
                text: packed
                for text in parts
                if (packed := cached.get(text.content_hash) or shared.get(text))
                and self._fits(packed, parts[text])
            }
            self._save(reused)
            self.reused += len(reused)
            done += len(reused)
            waiting: dict[Text, list[str]] = {}
            todo = [text for text in parts if text not in reused]
            for text in todo:
                waiting[text] = parts[text]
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
        made = {text: each for text, each in packed if each}
        for file, keys in self._shared_keys({text: waiting[text] for text in made}).items():
            shared_vectors.put(file, {key: made[text] for text, key in keys.items()})
        self._save(made)
        self.embedded += len(made)

    def _save(self, packed: Mapping[Text, str]) -> None:
        made = [Derived(text.key, text.content_hash, each) for text, each in packed.items()]
        enrich_queries.save_vectors(self._graph, made, self.model)

    def _of_other_clones(self, parts: Mapping[Text, list[str]]) -> dict[Text, str]:
        found: dict[Text, str] = {}
        for file, keys in self._shared_keys(parts).items():
            known = shared_vectors.get(file, keys.values())
            found |= {text: known[key] for text, key in keys.items() if key in known}
        return found

    def _shared_keys(self, parts: Mapping[Text, list[str]]) -> dict[Path, dict[Text, str]]:
        """The key of each text whose vectors may be shared, by the file that they go in."""
        found = defaultdict[Path, dict[Text, str]](dict)
        for text in parts if self._has_clones else ():
            if file := shared_vectors.file_for(text.source_kind):
                found[file][text] = ids.digest(self._tenant, self.model, parts[text])
        return found

    def _fits(self, packed: str, parts: list[str]) -> bool:
        """A damaged cache must not put vectors of another shape in the graph."""
        with contextlib.suppress(ValueError):
            return packed_vectors.unpack(packed).shape == (len(parts), self._dimensions)
        return False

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


def _passages(text: Text) -> list[str]:
    if text.source_kind != sources.COMMIT:
        return passages.to_embed(text.title, text.body)
    return passages.of_commit(text.title, text.body, is_a_template=text.role == sources.BOT)
