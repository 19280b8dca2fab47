"""Remembering that some work is done, so that it waits for the next change."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from threadgraph.errors import MirrorError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import stat_of
from threadgraph.values import ids


class Memo:
    """A number that holds while some files, and what they were made from, stay as they are."""

    def __init__(self, path: Path, watched: Sequence[Path], made_from: Sequence[object]) -> None:
        self._path, self._watched, self._made_from = path, watched, made_from

    def read(self) -> int | None:
        try:
            state, number = self._path.read_text().split()
            return int(number) if state == self._state() else None
        except (OSError, ValueError):
            return None

    def keep(self, number: int) -> None:
        with contextlib.suppress(MirrorError):
            files.write(self._path, f"{self._state()} {number}".encode())

    def _state(self) -> str:
        return ids.digest(self._made_from, [stat_of(path) for path in self._watched])
