"""Embeddings from an OpenAI-compatible server, fitted to limits that it does not announce."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from threadgraph.domain.endpoints import Endpoint
from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError
from threadgraph.enrich.inference.refusals import Reason, RefusalError
from threadgraph.enrich.inference.text import halve, split_text, storable
from threadgraph.enrich.inference.transport import Transport

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# About 512 tokens of prose. Some servers cut a longer text without saying so.
MAX_PART_CHARACTERS = 2000
# Below these lengths, splitting is no cure for a refusal.
_MIN_TOO_LONG_CHARACTERS = 16
_MIN_UNEXPLAINED_CHARACTERS = 256
_MAX_REMEMBERED_REFUSALS = 10_000
# Sent in place of a blank text, which servers refuse or answer with zeros.
_PLACEHOLDER = "(empty)"


class EndpointEmbedder:
    """Embeds through `/embeddings`. One instance never returns vectors of two sizes."""

    def __init__(self, endpoint: Endpoint, *, attempts: int = 3) -> None:
        self._transport = Transport(endpoint, attempts=attempts)
        self.name = self._transport.model_identity
        self._model = endpoint.model
        self._lock = threading.Lock()
        self._batch_size = max(1, endpoint.batch_size)
        self._dimensions: int | None = None
        # Texts and not a length, so that a vector does not depend on what came before it.
        self._refused_hashes: set[int] = set()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return a unit vector for each text. A long text gets the mean of its parts."""
        import numpy as np

        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        parts_by_text = [
            split_text(storable(text), MAX_PART_CHARACTERS) or [_PLACEHOLDER] for text in texts
        ]
        distinct = list(dict.fromkeys(part for parts in parts_by_text for part in parts))
        vectors = dict(zip(distinct, self._embed_in_batches(distinct), strict=True))
        return np.stack(
            [_mean(parts, [vectors[part] for part in parts]) for parts in parts_by_text]
        )

    def close(self) -> None:
        """Drop the connections. Later calls fail."""
        self._transport.close()

    def _embed_in_batches(self, texts: list[str]) -> list[NDArray[np.float32]]:
        vectors = {text: self._embed_halves(text) for text in texts if self._was_refused(text)}
        waiting = [text for text in texts if text not in vectors]
        start = 0
        while start < len(waiting):
            batch = waiting[start : start + self._batch_size]
            vectors.update(zip(batch, self._embed_batch(batch), strict=True))
            start += len(batch)
        return [vectors[text] for text in texts]

    def _embed_batch(self, batch: list[str]) -> list[NDArray[np.float32]]:
        try:
            return self._request(batch)
        except RefusalError as refusal:
            shortest = _MIN_TOO_LONG_CHARACTERS
            if refusal.reason is not Reason.TOO_LONG:
                self._require_working_server()
                shortest = _MIN_UNEXPLAINED_CHARACTERS
            if len(batch) == 1 and len(batch[0]) < shortest:
                raise
        if len(batch) > 1:
            return self._embed_smaller_batches(batch)
        self._remember_refusal(batch[0])
        return [self._embed_halves(batch[0])]

    def _embed_smaller_batches(self, batch: list[str]) -> list[NDArray[np.float32]]:
        half = (len(batch) + 1) // 2
        vectors = self._embed_in_batches(batch[:half]) + self._embed_in_batches(batch[half:])
        # Wording varies by server, but if no text was at fault then the batch's size was.
        if not any(map(self._was_refused, batch)):
            with self._lock:
                self._batch_size = min(self._batch_size, half)
        return vectors

    def _embed_halves(self, text: str) -> NDArray[np.float32]:
        halves = halve(text)
        return _mean(halves, self._embed_in_batches(halves))

    def _require_working_server(self) -> None:
        """Tell a bad input from a server that refuses everything."""
        try:
            self._request([_PLACEHOLDER], retry=False)
        except RefusalError as refusal:
            raise ModelUnavailableError(str(refusal)) from None

    def _was_refused(self, text: str) -> bool:
        return hash(text) in self._refused_hashes

    def _remember_refusal(self, text: str) -> None:
        with self._lock:
            if len(self._refused_hashes) >= _MAX_REMEMBERED_REFUSALS:
                self._refused_hashes.clear()
            self._refused_hashes.add(hash(text))

    def _request(self, batch: list[str], *, retry: bool = True) -> list[NDArray[np.float32]]:
        from threadgraph.enrich.inference.embedding_reply import read_vectors

        payload = {"model": self._model, "input": batch}
        vectors = read_vectors(self._transport.post("embeddings", payload, retry=retry), len(batch))
        size = vectors.shape[1]
        with self._lock:
            self._dimensions = self._dimensions or size
        if size != self._dimensions:
            raise ModelChangedError(
                f"{self.name} now returns vectors of {size} numbers, not {self._dimensions}, so "
                "its model was swapped. Restore it, or restart Threadgraph and build again."
            )
        return list(vectors)


def _mean(parts: list[str], vectors: list[NDArray[np.float32]]) -> NDArray[np.float32]:
    """Average by length, so that a short last part does not count as much as a full one."""
    import numpy as np

    from threadgraph.enrich.inference.vectors import unit_rows

    if len(vectors) == 1:
        return vectors[0]
    mean = np.average(vectors, axis=0, weights=[len(part) for part in parts])
    row: NDArray[np.float32] = unit_rows([mean])[0]
    return row
