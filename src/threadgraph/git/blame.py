"""Which commits the lines of a file came from."""

import re
from typing import NamedTuple

from threadgraph.git import ancestry, objects, process
from threadgraph.git.repository import Repository

_PART = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
_IGNORED_LIST = ".git-blame-ignore-revs"
_MOST_IGNORED = 2000


class Run(NamedTuple):
    first: int
    last: int
    commit: str


def runs(repository: Repository, commit: str, path: str) -> list[Run]:
    """The commit that last changed each run of lines, apart from white space, in their order."""
    ignoring = [f"--ignore-rev={each}" for each in ignored(repository)]
    options = ("--incremental", "-w", "--no-textconv", "--no-ignore-revs-file", *ignoring)
    quick = ancestry.quickening(repository)
    said = process.run(repository.root, "blame", *options, commit, "--", path, environment=quick)
    parts = _PART.findall(said)
    return sorted(Run(int(at), int(at) + int(count) - 1, by) for by, at, count in parts)


def ignored(repository: Repository) -> list[str]:
    """The commits that are listed as formatting. Git would stop at a bad line or list."""
    lists = [_IGNORED_LIST, *repository.settings(r"^blame\.ignorerevsfile$").values()]
    lines = (line for each in lists for line in objects.text_on_disk(repository, each).split("\n"))
    names = (line.partition("#")[0].strip().lstrip("\ufeff") for line in lines)
    return sorted(objects.commits(repository, names).values())[:_MOST_IGNORED]
