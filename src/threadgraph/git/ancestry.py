"""The commits that changed one path, as a graph.

Git finds them ten times as fast with a commit-graph file that notes each commit's paths. Few
repositories have one, so we keep our own, in a folder that git reads only when we ask it to.
"""

import contextlib
from pathlib import Path
from typing import NamedTuple

from threadgraph.errors import GitError
from threadgraph.git import process
from threadgraph.git.repository import Repository


class Ancestry(NamedTuple):
    seconds: int
    """When it was committed."""
    parents: list[str]
    """The nearest earlier commits that changed the path."""


def of_path(repository: Repository, commit: str, path: str) -> dict[str, Ancestry]:
    """The first is the latest to have changed the path, as seen from `commit`."""
    listing = ("rev-list", "--topo-order", "--parents", "--timestamp", commit, "--", path)
    environment = _with_own_folder(repository) if _folder(repository).is_dir() else {}
    rows = map(str.split, process.run(repository.root, *listing, environment=environment).splitlines())
    return {name: Ancestry(int(seconds), parents) for seconds, name, *parents in rows}


def speed_up(repository: Repository, head: str) -> None:
    """Add new commits to our commit-graph. If that fails, the same answers only take longer."""
    writing = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--split")
    with contextlib.suppress(OSError, GitError):
        _folder(repository).mkdir(parents=True, exist_ok=True)
        process.run(repository.root, *writing, stdin=head, environment=_with_own_folder(repository))


def _folder(repository: Repository) -> Path:
    return repository.common_dir / "threadgraph/objects"


def _with_own_folder(repository: Repository) -> dict[str, str]:
    """Git takes the commit-graph of its first object folder, so ours goes before the real one."""
    real = str(repository.common_dir / "objects").replace("\\", "\\\\").replace('"', '\\"')
    return {
        "GIT_OBJECT_DIRECTORY": str(_folder(repository)),
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{real}"',
    }
