"""What was worked out from commits and blobs, by their ids."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from threadgraph.git.repository import Repository
from threadgraph.storage import cache

_NAME = "diffs-2.sqlite"
"""Raise its number whenever the same commit would give another summary."""


def opened(repository: Repository, spare_folder: Path) -> AbstractContextManager[cache.Cache]:
    """It lies in git's folder, which worktrees share, unless that is read-only."""
    is_writable = os.access(repository.common_dir, os.W_OK)
    folder = repository.common_dir / "threadgraph" if is_writable else spare_folder
    return cache.opened(folder / _NAME)
