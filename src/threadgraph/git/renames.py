"""Following files through renames."""

import contextlib
import json
import os
from collections.abc import Container, Iterable
from dataclasses import astuple, dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from threadgraph.git import diff, log
from threadgraph.git.diff import ChangedFile
from threadgraph.git.log import Commit
from threadgraph.git.repository import Repository


@dataclass(slots=True)
class TrackedFile:
    """One file through all its names."""

    names: list[str]
    """The first is the one that it was added under, and the last is its latest."""
    commit: str = ""
    """The one that added it. Empty if that is not among the commits that were read."""
    instant: int = 0
    author: str = ""
    first_blob: str = ""


@dataclass
class Renames:
    by_name: dict[str, TrackedFile] = field(default_factory=dict)
    """The last file to have had each name. An old name stays, as a branch may still use it."""

    def apply(self, commit: Commit) -> list[TrackedFile]:
        """Give it the commits oldest first. Returns the file of each of this one's changes."""
        return [self.follow(change, commit) for change in commit.changes]

    def follow(self, change: ChangedFile, commit: Commit | None = None) -> TrackedFile:
        file = self.by_name.get(change.old_path) or TrackedFile([change.old_path])
        if change.status == diff.ADDED:
            # A file that was deleted and added again is the same file, with a new beginning.
            file = file if file.names[-1] == change.path else TrackedFile([])
            file.names[:], file.first_blob = [change.path], change.blob or ""
            if commit:
                file.commit, file.instant, file.author = commit.hash, commit.instant, commit.author
        elif change.status == diff.RENAMED:
            file.names.append(change.path)
            if (replaced := self.by_name.get(change.path)) and replaced.names[-1] == change.path:
                replaced.names = file.names  # The file that had this name shares its future.
        self.by_name[change.old_path] = self.by_name[change.path] = file
        return file

    def with_uncommitted(self, changes: Iterable[ChangedFile]) -> "Renames":
        """A copy that also knows of these renames and deletions."""
        by_name = dict(self.by_name)
        for change in (each for each in changes if each.status in (diff.RENAMED, diff.DELETED)):
            old = by_name.get(change.old_path) or TrackedFile([change.old_path])
            file = replace(old, names=[*old.names, change.path])
            by_name |= {name: file for name in file.names if by_name.get(name, old) is old}
            by_name[change.path] = file
        return Renames(by_name)

    def names_of(self, path: str) -> set[str]:
        """Every name that the file has had."""
        return {path, *(self.by_name[path].names if path in self.by_name else ())}

    def name_today(self, path: str, present: Container[str]) -> str | None:
        """None if the file is gone."""
        if path in present:
            return path
        file = self.by_name.get(path)
        names = reversed(file.names) if file else ()
        return next((n for n in names if n in present and self.by_name[n] is file), None)


def among(commits: Iterable[Commit], known: Renames | None = None) -> Renames:
    """`commits` are newest first, as the log gives them."""
    found = known or Renames()
    for commit in reversed([each._replace(message="") for each in commits]):
        found.apply(commit)
    return found


def up_to(repository: Repository, head: str) -> Renames:
    """Those of the whole history. They are cached in git's folder, so only new commits are read."""
    return _up_to(repository, head, json.dumps(repository.history_version()))


@lru_cache(maxsize=16)
def _up_to(repository: Repository, head: str, version: str) -> Renames:
    seen, known = None, Renames()
    with contextlib.suppress(OSError, ValueError, TypeError, LookupError):
        saved_version, commit, rows, places = json.loads(_cache(repository).read_bytes())
        if saved_version == version and (commit == head or repository.resolve(commit)):
            files = [TrackedFile(*row) for row in rows]
            seen, known = commit, Renames({name: files[at] for name, at in places.items()})
    if seen != head:
        among(log.commits(repository, f"{seen}..{head}" if seen else head), known)
        save(repository, head, known)
    return known


def save(repository: Repository, head: str, whole: Renames) -> None:
    """Cache those of the whole history. If git's folder is read-only, they are not cached."""
    files = list({id(file): file for file in whole.by_name.values()}.values())
    place = {id(file): at for at, file in enumerate(files)}
    places = {name: place[id(file)] for name, file in whole.by_name.items()}
    saved = [json.dumps(repository.history_version()), head, [*map(astuple, files)], places]
    with contextlib.suppress(OSError):
        partial = _cache(repository).with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(saved))
        partial.replace(_cache(repository))


def _cache(repository: Repository) -> Path:
    return repository.git_dir / "threadgraph-renames.json"
