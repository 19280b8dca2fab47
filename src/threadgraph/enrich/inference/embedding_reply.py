"""Reads the vectors out of an `/embeddings` reply."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from threadgraph.enrich.inference.vectors import unit_rows
from threadgraph.errors import ModelError


def read_vectors(reply: dict[str, Any], count: int) -> NDArray[np.float32]:
    """Return `count` unit rows in the order of the request."""
    items = reply.get("data")
    if not isinstance(items, list) or len(items) != count:
        raise _malformed("does not hold one vector for each text")
    rows = {}
    for position, item in enumerate(items):
        if not isinstance(item, dict):
            raise _malformed("holds an item with no vector")
        # Some servers leave the index out, for every item or where it is zero.
        index = item.get("index", position)
        if not isinstance(index, int) or not 0 <= index < count or index in rows:
            raise _malformed("numbers its vectors wrongly")
        rows[index] = item.get("embedding")
    try:
        matrix = np.array([rows[index] for index in range(count)])
    except ValueError:
        raise _malformed("holds vectors of different sizes") from None
    if matrix.ndim != 2 or matrix.dtype.kind not in "if":
        raise _malformed("holds a vector that is not a flat list of numbers")
    return unit_rows(matrix)


def _malformed(fault: str) -> ModelError:
    return ModelError(
        f"The embedding server's reply {fault}. "
        "Check that it runs an embedding model with pooling turned on."
    )
