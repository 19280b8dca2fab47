"""Which commits and files the lines of a file came from."""

import re
from collections import Counter
from typing import NamedTuple

from threadgraph.git import ancestry, objects, process
from threadgraph.git.repository import Repository

_PART = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$.*?^filename ([^\n]+)", re.M | re.DOTALL)
_IGNORED_LIST = ".git-blame-ignore-revs"
_MOST_IGNORED = 2000


class Run(NamedTuple):
    first: int
    last: int
    commit: str


def runs(repository: Repository, commit: str, path: str) -> list[Run]:
    """The commit that last changed each run of lines, apart from white space, in their order."""
    parts = _parts(repository, commit, path)
    return sorted(Run(int(at), int(at) + int(count) - 1, by) for by, at, count, _ in parts)


def origins(repository: Repository, commit: str, path: str) -> Counter[str]:
    """How many of a file's lines began in each file, from which they were moved or copied."""
    lines = Counter[str]()
    for *_, count, origin in _parts(repository, commit, path, "-C"):
        lines[origin] += int(count)
    return lines


def _parts(repository: Repository, commit: str, path: str, *more: str) -> list[tuple[str, ...]]:
    """Each run's commit, first line, count of lines and original file."""
    ignoring = [f"--ignore-rev={each}" for each in ignored(repository)]
    options = ("--incremental", "-w", *more, "--no-textconv", "--no-ignore-revs-file", *ignoring)
    quick = ancestry.quickening(repository)
    said = process.run(repository.root, "blame", *options, commit, "--", path, environment=quick)
    return _PART.findall(said)


def ignored(repository: Repository) -> list[str]:
    """The commits that are listed as formatting. Git would stop at a bad line or list."""
    lists = [_IGNORED_LIST, *repository.settings(r"^blame\.ignorerevsfile$").values()]
    lines = (line for each in lists for line in objects.text_on_disk(repository, each).split("\n"))
    names = (line.partition("#")[0].strip().lstrip("\ufeff") for line in lines)
    return sorted(objects.commits(repository, names).values())[:_MOST_IGNORED]
