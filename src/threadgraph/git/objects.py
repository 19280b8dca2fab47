"""The contents of files, by blob id or by commit and path."""

import contextlib
import re
import uuid
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from threadgraph.errors import GitError
from threadgraph.git import process
from threadgraph.git.repository import Repository
from threadgraph.values import limits

Read = Callable[[str], str | None]
"""Gives the text of an object, named by its id or as `commit:path`. None if there is no such
object, or if it is binary or too large."""

_SHORT_HASH = re.compile(r"[0-9a-fA-F]{7,64}")
_HEADER = re.compile(rb"[0-9a-f]+ (\w+) (\d+)\n")


def commits(repository: Repository, names: Iterable[str | None]) -> dict[str, str]:
    """The full hash of each of these, perhaps shortened, that names a commit of this clone."""
    asked = sorted({name for name in names if name and _SHORT_HASH.fullmatch(name)})
    if asked and repository.partial_filter():
        held = [*sorted(_local_objects(repository)), ""]
        nearest = {name: held[bisect_left(held, name.lower(), hi=len(held) - 1)] for name in asked}
        asked = [name for name in asked if nearest[name].startswith(name.lower())]
    found = _ids(repository, [f"{name}^{{commit}}" for name in asked])
    return {name.partition("^")[0]: full for name, full in found.items()}


def blobs_at(
    repository: Repository, wanted: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], str]:
    """For each commit and path, the blob's id, if the commit has that file."""
    pairs = {f"{commit}:{path}": (commit, path) for commit, path in wanted if path.isprintable()}
    if not repository.partial_filter():
        return {pairs[name]: blob for name, blob in _ids(repository, sorted(pairs)).items()}
    # Only a tree can name a blob that is not here.
    by_commit, found = defaultdict[str, list[str]](list), {}
    for commit, path in pairs.values():
        by_commit[commit].append(path)
    for commit, paths in by_commit.items():
        for row in process.fields(repository.root, "ls-tree", "-z", commit, "--", *paths):
            found[commit, row.partition("\t")[2]] = row.split()[2]
    return found


def blobs_in(repository: Repository, commit: str) -> dict[str, str]:
    """The blob id of each of a commit's files, by path."""
    rows = (row.split("\t", 1) for row in process.fields(repository.root, "ls-tree", "-rz", commit))
    return {path: about.split()[2] for about, path in rows if about.startswith("100")}


def line_counts(repository: Repository, commit: str) -> dict[str, int]:
    """By path, for a commit's regular files that are neither binary nor empty."""
    said = process.run(repository.root, "grep", "-cIz", "-e", "", commit, "--", or_none=True)
    return {path: int(count) for path, count in re.findall(r"\w+:([^\0]+)\0(\d+)", said)}


def texts(
    repository: Repository, blobs: Collection[str], *, most_bytes: int | None = None
) -> dict[str, str]:
    """By blob id, without those that are too large or that a partial clone lacks."""
    if blobs and repository.partial_filter():
        blobs = _local_objects(repository).intersection(blobs)
    if blobs and most_bytes:
        sizes = _batch(repository, "--batch-check=%(objectname) %(objectsize)", blobs)
        rows = map(str.split, sizes.split("\n"))
        blobs = [name for name, size in rows if size.isdecimal() and int(size) <= most_bytes]
    marker = f"{uuid.uuid4()} "
    listed = _batch(repository, f"--batch={marker}%(objectname)", blobs).split(marker)[1:]
    return dict(each.partition("\n")[::2] for each in listed)


@contextlib.contextmanager
def reading(repository: Repository) -> Iterator[Read]:
    """Keeps git running, for a caller whose next question depends on the last answer."""
    with process.dialogue(repository.root, "cat-file", "--batch") as (questions, answers):

        @lru_cache(maxsize=32)
        def read(name: str) -> str | None:
            if "\n" in name:
                return None
            questions.write(f"{name}\n".encode())
            questions.flush()
            if not (line := answers.readline()):
                raise EOFError
            if not (header := _HEADER.fullmatch(line)):
                return None
            size, most = int(header[2]), limits.SOURCE_BYTES
            for left in range(size + 1, 0, -most - 1):
                content = answers.read(min(left, most + 1))[:-1]
            is_text = size <= most and header[1] != b"tree" and b"\0" not in content
            return content.decode(errors="replace") if is_text else None

        yield read


@contextlib.contextmanager
def needing_old_versions(repository: Repository) -> Iterator[None]:
    """In a partial clone, a failure of git is put down to what the clone lacks."""
    try:
        yield
    except GitError as error:
        if not repository.partial_filter():
            raise
        raise GitError(
            "This clone is partial, so it lacks the old versions of its files. "
            "`git fetch --refetch --no-filter` gets them."
        ) from error


def parents(read: Read, commit: str) -> list[str]:
    return re.findall(r"(?m)^parent (\w+)$", (read(commit) or "").partition("\n\n")[0])


def text_on_disk(repository: Repository, path: str, *, most_bytes: int = -1) -> str:
    """Empty for a link, or for a file that is not in the work tree."""
    file = repository.root / path
    if file.is_symlink() or not file.is_file():
        return ""
    with file.open("rb") as source:
        return source.read(most_bytes).decode(errors="replace")


def with_folder(repository: Repository, folder: Path) -> dict[str, str]:
    """The variables that make git write to another folder of objects, and read both."""
    real = str(repository.common_dir / "objects").replace("\\", "\\\\").replace('"', '\\"')
    return {"GIT_OBJECT_DIRECTORY": str(folder), "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{real}"'}


def _ids(repository: Repository, names: list[str]) -> dict[str, str]:
    lines = _batch(repository, "--batch-check=%(objectname)", names).split("\n")
    return {name: line for name, line in zip(names, lines, strict=False) if " " not in line}


def _batch(repository: Repository, option: str, names: Collection[str]) -> str:
    stdin = "".join(f"{name}\n" for name in names)
    return process.run(repository.root, "cat-file", option, stdin=stdin) if names else ""


def _local_objects(repository: Repository) -> set[str]:
    """Asking for any other makes a partial clone fail, as it may not download it."""
    listing = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
    return set(process.run(repository.root, "cat-file", *listing).split())
