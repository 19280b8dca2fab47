"""The folders for what is private to this user and must outlast a store's caches."""

import os
from pathlib import Path


def folder(name: str) -> Path:
    """It is outside the project, where no commit or pull can touch it."""
    return _ours_in("XDG_DATA_HOME", "~/.local/share") / name


def cache_folder(name: str) -> Path:
    """For what can be made again."""
    return _ours_in("XDG_CACHE_HOME", "~/.cache") / name


def _ours_in(variable: str, default: str) -> Path:
    named = os.environ.get(variable, "")
    return Path(named if os.path.isabs(named) else os.path.expanduser(default), "threadgraph")


def create(path: Path) -> None:
    """Make one of these folders, closed to other users."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Some people keep their whole home folder in git.
    if not (ignored := path / ".gitignore").exists():
        ignored.write_bytes(b"*\n")
