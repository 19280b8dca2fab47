"""The folders for what is private to this user and must outlast a store's caches."""

import os
from pathlib import Path


def folder(name: str) -> Path:
    """It is outside the project, where no commit or pull can touch it."""
    data = os.environ.get("XDG_DATA_HOME", "")
    home = Path(data if os.path.isabs(data) else os.path.expanduser("~/.local/share"))
    return home / "threadgraph" / name


def create(path: Path) -> None:
    """Make one of these folders, closed to other users."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Some people keep their whole home folder in git.
    if not (ignored := path / ".gitignore").exists():
        ignored.write_bytes(b"*\n")
