"""Vectors that a user's clones and worktrees share, so that each text is embedded once.

It has no text, only vectors by a hash of theirs, and nothing of a private conversation.
Commits have a file of their own, as `forget` cannot remove one and so need not drop it.
"""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from threadgraph.domain import sources
from threadgraph.errors import MirrorError
from threadgraph.storage import cache
from threadgraph.system import user_data

_OF_COMMITS, _OF_THE_REST = "commits.sqlite", "entries.sqlite"
_MOST_BYTES = 256 * 1024 * 1024
"""A file starts afresh at this size, which is some 300,000 entries."""


def file_for(source_kind: str | None) -> Path | None:
    if source_kind == sources.CONVERSATION:
        return None
    return _folder() / (_OF_COMMITS if source_kind == sources.COMMIT else _OF_THE_REST)


def get(file: Path, keys: Iterable[str]) -> dict[str, str]:
    if os.path.exists(file):
        with contextlib.suppress(MirrorError, OSError, ValueError), cache.opened(file) as known:
            return known.get(keys)
    return {}


def put(file: Path, packed: Mapping[str, str]) -> None:
    """If the folder cannot be written, nothing is shared."""
    with contextlib.suppress(MirrorError, OSError):
        user_data.create(file.parent)
        if file.exists() and file.stat().st_size > _MOST_BYTES:
            file.unlink()
        with cache.opened(file) as known:
            known.put(packed)


def drop_what_may_be_forgotten() -> None:
    with contextlib.suppress(OSError):
        for file in _folder().glob(f"{_OF_THE_REST}*"):
            file.unlink()


def _folder() -> Path:
    return user_data.cache_folder("vectors")
