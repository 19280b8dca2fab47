"""The commits that changed one path, as a graph.

Git finds them ten times as fast with a commit-graph file that notes each commit's paths. Few
repositories have one, so we keep our own, in a folder that git reads only when we ask it to.
"""

import contextlib
from collections import defaultdict
from collections.abc import Generator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from threadgraph.errors import GitError
from threadgraph.git import objects, process
from threadgraph.git.repository import Repository


class Ancestry(NamedTuple):
    seconds: int
    """When it was committed."""
    parents: list[str]
    """The nearest earlier commits that changed the path."""


class PathHistories:
    """Git walks on while the caller works, and is read only as far as the caller goes."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._known: dict[tuple[str, str], Ancestry] = {}
        self._walks: dict[str, list[Generator[str, None, None]]] = defaultdict(list)
        self._latest: dict[tuple[str, str], str] = {}

    def latest(self, commit: str, path: str) -> str:
        """The last commit to have changed a path, as seen from a commit that has it."""
        if (commit, path) in self._known:
            return commit
        if (commit, path) not in self._latest:
            repository = self._repository
            listing = ("rev-list", "--parents", "--timestamp", commit, "--", path)
            own = quickening(repository)
            walk = process.fields(repository.root, *listing, separator=b"\n", environment=own)
            self._walks[path].append(walk)
            self._latest[commit, path] = self._note(next(walk), path)
        return self._latest[commit, path]

    def of(self, commit: str, path: str) -> Ancestry:
        """For a commit that `latest` gave, or one of the parents that lead from there."""
        rows = chain.from_iterable(reversed(self._walks[path]))
        while (commit, path) not in self._known:
            self._note(next(rows), path)
        return self._known[commit, path]

    def close(self) -> None:
        for walk in chain.from_iterable(self._walks.values()):
            walk.close()

    def _note(self, row: str, path: str) -> str:
        seconds, commit, *parents = row.split()
        self._known.setdefault((commit, path), Ancestry(int(seconds), parents))
        return commit


def speed_up(repository: Repository, head: str) -> None:
    """Add new commits to our commit-graph. If that fails, the same answers only take longer."""
    writing = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--split")
    with contextlib.suppress(OSError, GitError):
        folder = _folder(repository)
        folder.mkdir(parents=True, exist_ok=True)
        own = objects.with_folder(repository, folder)
        process.run(repository.root, *writing, stdin=head, environment=own)


def quickening(repository: Repository) -> dict[str, str]:
    """The variables that make git use our commit-graph, if there is one yet."""
    folder = _folder(repository)
    return objects.with_folder(repository, folder) if folder.is_dir() else {}


def _folder(repository: Repository) -> Path:
    """Git takes the commit-graph of its first object folder, so ours goes before the real one."""
    return repository.common_dir / "threadgraph/objects"
