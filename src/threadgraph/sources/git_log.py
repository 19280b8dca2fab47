"""Parsing `git log`, whatever the user's settings say about its form."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from threadgraph.domain import ids, limits, secrets, times
from threadgraph.git.repository import Repository
from threadgraph.storage.mirror import files

_DIFF = ("-z", "-M", "--name-status", "--no-ext-diff", "--no-color", "--no-relative")
_LOG = ("-c", "log.showRoot=true", "-c", "log.follow=false", "log")
_PLAIN = ("--date-order", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "--left-right")
_FORMAT = "--format=%m%H%x00%P%x00%at%x00%aN%x00%aE%x00%B"
_OPENING = re.compile(r"\n?[<>][0-9a-f]{40,64}")
# Git takes any number for a date.
_LATEST_SECOND = 253_370_000_000


class FileChange(NamedTuple):
    status: str
    path: str
    old: str | None = None
    """Its name before a rename."""


class Commit(NamedTuple):
    hash: str
    is_left: bool
    """Whether it is on the left of a range written with three dots."""
    parents: list[str]
    instant: int
    author: str
    email: str
    message: str
    changes: list[FileChange]


@lru_cache(maxsize=1)
def read(repository: Repository, *revisions: str) -> list[Commit]:
    """Newest first, and children before their parents. Names follow .mailmap.

    Documents and history both need the whole log at first. Clear the cache after them.
    """
    log = (*_LOG, *_DIFF, *_PLAIN, _FORMAT, f"--max-count={limits.COMMITS}")
    # Finding a file that was renamed and edited takes its old contents. A partial clone would
    # download them one by one, and a damaged one has lost some.
    is_partial = repository.ask("config", "--get-regexp", r"^remote\..*\.promisor$", "true")
    listed = None if is_partial else repository.ask(*log, *revisions, "--")
    if listed is None:
        listed = repository.run(*log, "-M100%", *revisions, "--")
    commits, rest = list[Commit](), iter(listed.split("\0"))
    for field in rest:
        if _OPENING.fullmatch(field):
            parents, seconds, author, email, message = (next(rest) for _ in range(5))
            instant = min(int(seconds or 0), _LATEST_SECOND) * times.SECOND
            sign, name = field.strip()[0], field.strip()[1:]
            commit = Commit(
                name,
                sign == "<",
                parents.split(),
                instant,
                author,
                email,
                secrets.masked(message),
                [],
            )
            commits.append(commit)
        elif field.strip():
            commits[-1].changes.append(_change(field.strip(), rest))
    return commits


def staged(repository: Repository, specs: Sequence[str]) -> list[FileChange]:
    listed = repository.ask("--no-literal-pathspecs", "diff", "--cached", *_DIFF, "--", *specs)
    rest = iter((listed or "").split("\0"))
    return [_change(status, rest) for status in rest if status]


def boundaries(repository: Repository) -> list[str]:
    """The commits at which a shallow clone's history is cut off."""
    return (files.read_if_present(repository.common_dir / "shallow") or b"").decode().split()


def rewrites(repository: Repository) -> str:
    """Changes with what makes the same commits read differently."""
    mailmap = repository.root / ".mailmap"
    names = mailmap.read_bytes() if mailmap.is_file() and not mailmap.is_symlink() else b""
    return ids.digest(names.hex(), boundaries(repository))


def _change(status: str, rest: Iterator[str]) -> FileChange:
    first = next(rest)
    if status[0] in "RC":
        return FileChange(status[0], next(rest), first if status[0] == "R" else None)
    return FileChange(status[0], first)
