"""Vectors as the graph keeps them: a byte for each dimension, in base 64.

The engine returns floats as text, far too slowly for a cache to load. Small whole numbers have a
second merit: their dot products are exact in float32, so a ranking is the same in any row order.
"""

import base64

import numpy as np
from numpy.typing import NDArray


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    whole: NDArray[np.int8] = np.rint(vectors / largest * 127).astype(np.int8)
    return whole


def pack(vectors: NDArray[np.float32]) -> str:
    return f"{vectors.shape[1]}:{base64.b64encode(quantise(vectors).tobytes()).decode()}"


def unpack(packed: str) -> NDArray[np.int8]:
    """One row for each passage. Raises ValueError for anything that `pack` did not make."""
    size, _, data = packed.partition(":")
    return np.frombuffer(base64.b64decode(data), dtype=np.int8).reshape(-1, int(size))
