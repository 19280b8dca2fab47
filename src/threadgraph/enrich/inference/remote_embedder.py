"""Embeddings from an OpenAI-compatible server, fitted to limits that it does not announce."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threadgraph.enrich.inference.failures import ModelChangedError, ModelUnavailableError
from threadgraph.enrich.inference.model_text import halve, split_text, storable
from threadgraph.enrich.inference.refusals import Reason, RefusalError
from threadgraph.enrich.inference.transport import Transport
from threadgraph.enrich.inference.vectors import unit_rows
from threadgraph.errors import ModelError
from threadgraph.settings import Endpoint

Vector = NDArray[np.float32]

# One input is at most about 512 tokens of prose. Some servers cut a longer text without saying so.
_MAX_PART_CHARACTERS = 2000
# Below these lengths, splitting is no cure for a refusal.
_MIN_TOO_LONG_CHARACTERS = 16
_MIN_UNEXPLAINED_CHARACTERS = 256
# This is sent in place of a blank text, which servers refuse or answer with zeros.
_PLACEHOLDER = "(empty)"


class EndpointEmbedder:
    """Embeds through `/embeddings`. One instance never returns vectors of two sizes."""

    def __init__(self, endpoint: Endpoint, *, attempts: int = 3) -> None:
        self.name, self._model = endpoint.identity, endpoint.model
        self._transport, self._attempts = Transport(endpoint), attempts
        self._batch_size = endpoint.batch_size
        self._dimensions: int | None = None
        self._texts_halved = 0

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return a unit vector for each text. A long text gets the mean of its parts."""
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        split = [split_text(storable(t), _MAX_PART_CHARACTERS) or [_PLACEHOLDER] for t in texts]
        distinct = list(dict.fromkeys(part for parts in split for part in parts))
        vectors = dict(zip(distinct, self._embed_in_batches(distinct), strict=True))
        return np.stack([_mean(parts, [vectors[part] for part in parts]) for parts in split])

    def close(self) -> None:
        self._transport.close()

    def _embed_in_batches(self, texts: list[str]) -> list[Vector]:
        vectors: list[Vector] = []
        while batch := texts[len(vectors) : len(vectors) + self._batch_size]:
            vectors += self._embed_batch(batch)
        return vectors

    def _embed_batch(self, batch: list[str]) -> list[Vector]:
        """A batch that is refused is sent in two halves, and so is a single text."""
        try:
            return self._request(batch, self._attempts)
        except RefusalError as refusal:
            shortest = _MIN_TOO_LONG_CHARACTERS
            if refusal.reason is not Reason.TOO_LONG:
                self._require_working_server()
                shortest = _MIN_UNEXPLAINED_CHARACTERS
            if len(batch) == 1 and len(batch[0]) < shortest:
                raise
        if len(batch) == 1:
            self._texts_halved += 1
            halves = halve(batch[0])
            return [_mean(halves, self._embed_in_batches(halves))]
        half, halved_before = (len(batch) + 1) // 2, self._texts_halved
        vectors = self._embed_in_batches(batch[:half]) + self._embed_in_batches(batch[half:])
        # Wording varies by server, but if no text was at fault then the batch's size was.
        if self._texts_halved == halved_before:
            self._batch_size = min(self._batch_size, half)
        return vectors

    def _require_working_server(self) -> None:
        """Tell a bad input from a server that refuses everything."""
        try:
            self._request([_PLACEHOLDER], attempts=1)
        except RefusalError as refusal:
            raise ModelUnavailableError(str(refusal)) from None

    def _request(self, batch: list[str], attempts: int) -> list[Vector]:
        payload = {"model": self._model, "input": batch}
        reply = self._transport.post("embeddings", payload, attempts=attempts)
        vectors = _read_vectors(reply, len(batch))
        size = vectors.shape[1]
        self._dimensions = self._dimensions or size
        if size != self._dimensions:
            raise ModelChangedError(
                f"{self.name} now returns vectors of {size} numbers, not {self._dimensions}, so "
                "its model was swapped. Restore it, or restart Threadgraph and build again."
            )
        return list(vectors)


def _read_vectors(reply: dict[str, Any], count: int) -> NDArray[np.float32]:
    """Return `count` unit rows in the order of the request."""
    try:
        # Some servers leave the index out, for every item or where it is zero.
        rows = {item.get("index", at): item["embedding"] for at, item in enumerate(reply["data"])}
        matrix = np.array([rows[index] for index in range(count)])
        if len(reply["data"]) == count and matrix.ndim == 2 and matrix.dtype.kind in "if":
            return unit_rows(matrix)
    except (LookupError, TypeError, AttributeError, ValueError):
        pass
    raise ModelError(
        "The embedding server's reply does not hold one flat list of numbers for each text. "
        "Check that it runs an embedding model with pooling turned on."
    )


def _mean(parts: list[str], vectors: list[Vector]) -> Vector:
    """Average by length, so that a short last part does not count as much as a full one."""
    if len(vectors) == 1:
        return vectors[0]
    mean: Vector = unit_rows([np.average(vectors, axis=0, weights=[*map(len, parts)])])[0]
    return mean
