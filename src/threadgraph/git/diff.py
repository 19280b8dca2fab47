"""Changed files: in a commit, in the index or in the work tree."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from threadgraph.git import objects, process
from threadgraph.git.repository import Repository

ADDED, DELETED, MODIFIED, RENAMED = "A", "D", "M", "R"


class Hunk(NamedTuple):
    old_line: int
    line: int
    """Where its first change is, in the old file and in the new."""
    removed: list[str]
    added: list[str]
    context: list[str]
    """The heading that git gave it, and the unchanged lines in and around it."""


class ChangedFile(NamedTuple):
    status: str
    """Git's letter, such as A, D, M or R."""
    path: str
    old_path: str
    """It differs from `path` only in a rename."""
    old_blob: str | None
    blob: str | None
    """None if the file is gone, or if only the work tree has its new content."""
    hunks: Sequence[Hunk] = ()
    """Only a file that was read from a patch has them."""


def options(repository: Repository, *, renames: bool) -> list[str]:
    """Those that make git's output fit `parse`."""
    # Finding a file that was renamed and edited takes its old content, which a partial clone lacks.
    finding = "-M100%" if renames and repository.partial_filter() else "-M"
    return ["--raw", "-z", "--no-abbrev", "--no-ext-diff", finding if renames else "--no-renames"]


def parse(header: str, following: Iterator[str]) -> ChangedFile:
    """One file of git's raw format. Its paths are taken from the fields that follow its header."""
    _, _, old_blob, blob, scored_status = header.split()
    status, old_path = scored_status[0], next(following)
    path = next(following) if status == RENAMED else old_path
    old, new = (each if each.strip("0") else None for each in (old_blob, blob))
    return ChangedFile(status, path, old_path, old, new)


def uncommitted(
    repository: Repository,
    paths: Sequence[str | Path] = (),
    *,
    since: str | None = None,
    staged: bool = False,
    renames: bool = False,
) -> list[ChangedFile]:
    """How the tracked files in the work tree, or in the index, differ from HEAD or from `since`."""
    base = since or repository.commit()
    base = base or process.run(repository.root, "hash-object", "-t", "tree", os.devnull)
    compared = ["--cached", base] if staged else [base]
    return _changes(repository, [*compared, "--", *map(str, paths)], renames)


def between(repository: Repository, revisions: str, *, renames: bool = False) -> list[ChangedFile]:
    """For a range such as `A..B` or `A...B`."""
    return _changes(repository, [revisions, "--"], renames)


def added_lines(repository: Repository, changes: Iterable[ChangedFile]) -> Iterator[str]:
    """The distinct lines that each file gained. A partial clone gives those that it has."""
    kept = [each for each in changes if each.status != DELETED]
    blobs = objects.texts(repository, {b for e in kept for b in (e.old_blob, e.blob) if b})
    for each in kept:
        text = (
            blobs.get(each.blob, "") if each.blob else objects.text_on_disk(repository, each.path)
        )
        yield from set(text.split("\n")) - set(blobs.get(each.old_blob or "", "").split("\n"))


def _changes(repository: Repository, arguments: list[str], renames: bool) -> list[ChangedFile]:
    found = process.fields(
        repository.root, "diff", *options(repository, renames=renames), *arguments
    )
    return [parse(header, found) for header in found]
