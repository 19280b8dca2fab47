"""Checks and scales what a model returns, and tells one model's vectors from another's."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from threadgraph.enrich.inference.embedder import Embedder
from threadgraph.errors import ModelError

# Stored fingerprints depend on this text: changing it makes every model look new.
_FINGERPRINT_TEXT = (
    "On Tuesday the team chose to retry failed uploads twice, then page an engineer."
)
# Two fingerprints this alike are one model's, whose rounding may differ between machines.
_SAME_MODEL_COSINE = 0.99


def unit_rows(rows: ArrayLike) -> NDArray[np.float32]:
    """Scale each row to length one. A zero or non-finite row would poison every ranking."""
    matrix = np.asarray(rows, dtype=np.float64)
    with np.errstate(over="ignore"):
        lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise ModelError(
            "The embedding model returned a zero or non-finite vector. "
            "Check that it is an embedding model and that its files are intact."
        )
    scaled: NDArray[np.float32] = (matrix / lengths).astype(np.float32)
    return scaled


def fingerprint(embedder: Embedder) -> list[float]:
    """Embed a fixed text. Unlike a name, this shows a model swapped behind an unchanged URL."""
    return [float(value) for value in embedder.embed([_FINGERPRINT_TEXT])[0]]


def same_model(first: list[float], second: list[float]) -> bool:
    """Tell whether two fingerprints come from one model."""
    return len(first) == len(second) and float(np.dot(first, second)) >= _SAME_MODEL_COSINE
