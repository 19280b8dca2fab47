"""What every embedding model offers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Embedder(Protocol):
    """Turns texts into vectors. Safe to share between threads."""

    @property
    def name(self) -> str:
        """A stable identity of the model, known without loading it or contacting anything."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one finite row of unit length for each text. No texts give shape (0, 0)."""
