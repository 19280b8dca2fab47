"""Commits with their changed files, read as git lists them."""

import bisect
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from threadgraph.errors import GitError
from threadgraph.git import ancestry, diff, process
from threadgraph.git.diff import ChangedFile
from threadgraph.git.repository import Repository
from threadgraph.text import secrets
from threadgraph.values import limits, times
from threadgraph.values.batching import batches

_FORMAT = "--format=%H%x00%P%x00%at%x00%aN%x00%aE%x00%B"
_LATEST_SECOND = 253_370_000_000
"""The last date that we can show. Git takes any number for one."""


class Commit(NamedTuple):
    hash: str
    parents: list[str]
    instant: int
    author: str
    """The name by .mailmap."""
    email: str
    message: str
    """With any credential masked."""
    changes: list[ChangedFile]
    """A merge has none, unless they were asked for."""

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0]


def commits(
    repository: Repository,
    *revisions: str,
    paths: Sequence[str] = (),
    renames: bool = True,
    options: Sequence[str] = (),
) -> Iterator[Commit]:
    """Newest first, and children before their parents. `options` are more of `git log`'s."""
    listed = 0
    try:
        for commit in _read(repository, revisions, paths, renames, options):
            listed += 1
            yield commit
    except GitError:
        if not renames:
            raise
        # A damaged clone may have lost the old contents by which an edited file's rename is found.
        exact = _read(repository, revisions, paths, renames, [*options, "-M100%"])
        yield from islice(exact, listed, None)


def _read(
    repository: Repository,
    revisions: Sequence[str],
    paths: Sequence[str],
    renames: bool,
    options: Sequence[str],
) -> Iterator[Commit]:
    has_trees = not repository.partial_filter().startswith("tree:")
    shown = diff.options(repository, renames=renames) if has_trees else ["-z"]
    order = ("--date-order", "--no-notes", f"--max-count={limits.COMMITS}")
    arguments = (*shown, *order, _FORMAT, *options, *revisions, "--", *paths)
    # With a commit-graph, git walks down to the oldest branch that `--not` names.
    quick = ancestry.quickening(repository) if paths and "--not" not in revisions else {}
    found, commit = process.fields(repository.root, "log", *arguments, environment=quick), None
    for field in filter(None, map(str.strip, found)):
        if commit and field.startswith(":"):
            commit.changes.append(diff.parse(field, found))
            continue
        if commit:
            yield commit
        parents, seconds, author, email, message = (next(found) for _ in range(5))
        message = secrets.masked(message)
        commit = Commit(field, parents.split(), _instant(seconds), author, email, message, [])
    if commit:
        yield commit


def named(repository: Repository, hashes: Sequence[str]) -> dict[str, Commit]:
    """These commits alone, by hash."""
    found = (
        commits(repository, *batch, renames=False, options=["--no-walk"])
        for batch in batches(hashes, 2000)
    )
    return {commit.hash: commit for batch in found for commit in batch}


def mapped_names(repository: Repository, people: Collection[str]) -> dict[str, str]:
    """The name by .mailmap of each `Name <address>`."""
    asked = sorted(people)
    stdin = "".join(f"{each}\n" for each in asked)
    said = process.run(repository.root, "check-mailmap", "--stdin", stdin=stdin) if asked else ""
    names = (line.rpartition("<")[0].strip() for line in said.split("\n"))
    return dict(zip(asked, names, strict=False))


def hashes(repository: Repository, *revisions: str) -> list[str]:
    """The commits that are no merges, in the order of `commits`."""
    options = ("--date-order", "--no-merges", f"--max-count={limits.COMMITS}")
    return process.run(repository.root, "rev-list", *options, *revisions, "--").split()


def touching(repository: Repository, head: str, word: str, files: Sequence[str]) -> Iterator[str]:
    """The commits that changed a line with a word, in files of some patterns, as they are found."""
    pattern = re.sub(r"\W", ".", word)
    search = ("log", "--no-textconv", "--no-renames", f"-G{pattern}", "--format=%H%x00", head)
    # A merge mostly repeats what its branch did, so merges come last.
    for which in (["--no-merges"], ["--merges", "--full-history", "--diff-merges=separate", "-s"]):
        found = process.fields(repository.root, *search, *which, "--", *files, globs=True)
        yield from filter(None, map(str.strip, found))


def changes(repository: Repository, *revisions: str, paths: Sequence[str]) -> list[ChangedFile]:
    """Every change to some paths, on any side of a merge and in the merge itself."""
    every = ("--full-history", "--diff-merges=first-parent")
    found = commits(repository, *revisions, paths=paths, renames=False, options=every)
    return [change for commit in found for change in commit.changes]


def last_to_remove(
    repository: Repository, revisions: str, paths: Collection[str], text: str | None
) -> Commit | None:
    """The commit that took a text out of these files or, with no text, deleted one."""
    if text is not None and repository.partial_filter():
        return None
    what = "--diff-filter=D" if text is None else f"-S{text.partition(chr(0))[0]}"
    return next(commits(repository, revisions, paths=sorted(paths), options=("-1", what)), None)


def count(repository: Repository, *revisions: str, outside: str | None = None) -> int:
    """How many commits there are or, with a folder, how many change something `outside` it."""
    paths = [":/", f":(exclude,top,literal){outside}"] if outside else []
    options = ["--no-merges", "--full-history"] if outside else []
    counting = ("rev-list", "--count", *options, *revisions, "--", *paths)
    return int(process.run(repository.root, *counting, globs=True))


def timeline(repository: Repository, head: str) -> Callable[[int], str | None]:
    """A function that says which commit the line of first parents had reached at an instant."""
    lines = process.run(repository.root, "rev-list", "--first-parent", "--timestamp", head, "--")
    dated = [(int(at), commit) for at, commit in map(str.split, reversed(lines.split("\n")))]
    dated.sort(key=lambda pair: pair[0])

    def reached(instant: int) -> str | None:
        at = bisect.bisect_right(dated, instant // times.SECOND, key=lambda pair: pair[0])
        return dated[at - 1][1] if at else None

    return reached


def _instant(seconds: str) -> int:
    return min(int(seconds or 0), _LATEST_SECOND) * times.SECOND
