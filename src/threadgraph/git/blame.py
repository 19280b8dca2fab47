"""Which commits and which files some lines came from."""

import re
from collections import Counter

from threadgraph.git import objects, process
from threadgraph.git.repository import Repository

_PART = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$.*?^filename ([^\n]+)", re.M | re.DOTALL)
_IGNORED_LIST = ".git-blame-ignore-revs"
_MOST_IGNORED = 2000


def commits(repository: Repository, path: str, first: int, last: int) -> list[str]:
    """Those that last changed these lines, in the lines' order. Spacing and moves do not count."""
    span = f"{max(min(first, last), 1)},{max(first, last, 1)}"
    # A sparse checkout has the file only in its commits.
    version = [] if (repository.root / path).exists() else ["HEAD"]
    parts = _blame(repository, "-M", "-L", span, *version, "--", path)
    return list(dict.fromkeys(commit for commit, *_ in sorted(parts, key=lambda p: int(p[1]))))


def origins(repository: Repository, commit: str, path: str) -> Counter[str]:
    """How many of a file's lines began in each file, from which they were moved or copied."""
    lines = Counter[str]()
    for _, _, count, origin in _blame(repository, "-C", commit, "--", path):
        lines[origin] += int(count)
    return lines


def _blame(repository: Repository, *arguments: str) -> list[tuple[str, str, str, str]]:
    """The commit, first line, number of lines and original file of each run of lines."""
    ignoring = [f"--ignore-rev={commit}" for commit in _ignored(repository)]
    options = ("--incremental", "-w", "--no-textconv", "--no-ignore-revs-file", *ignoring)
    return _PART.findall(process.run(repository.root, "blame", *options, *arguments))


def _ignored(repository: Repository) -> list[str]:
    """The commits that are listed as formatting. Git would stop at a bad line or list."""
    lists = [_IGNORED_LIST, *repository.settings(r"^blame\.ignorerevsfile$").values()]
    lines = (line for each in lists for line in objects.text_on_disk(repository, each).split("\n"))
    names = (line.partition("#")[0].strip().lstrip("\ufeff") for line in lines)
    return sorted(objects.commits(repository, names).values())[:_MOST_IGNORED]
