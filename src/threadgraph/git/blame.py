"""Which files the lines of a file came from."""

import re
from collections import Counter

from threadgraph.git import objects, process
from threadgraph.git.repository import Repository

_PART = re.compile(r"^[0-9a-f]{40,64} \d+ \d+ (\d+)$.*?^filename ([^\n]+)", re.M | re.DOTALL)
_IGNORED_LIST = ".git-blame-ignore-revs"
_MOST_IGNORED = 2000


def origins(repository: Repository, commit: str, path: str) -> Counter[str]:
    """How many of a file's lines began in each file, from which they were moved or copied."""
    lines = Counter[str]()
    ignoring = [f"--ignore-rev={each}" for each in ignored(repository)]
    options = ("--incremental", "-w", "-C", "--no-textconv", "--no-ignore-revs-file", *ignoring)
    said = process.run(repository.root, "blame", *options, commit, "--", path)
    for count, origin in _PART.findall(said):
        lines[origin] += int(count)
    return lines


def ignored(repository: Repository) -> list[str]:
    """The commits that are listed as formatting. Git would stop at a bad line or list."""
    lists = [_IGNORED_LIST, *repository.settings(r"^blame\.ignorerevsfile$").values()]
    lines = (line for each in lists for line in objects.text_on_disk(repository, each).split("\n"))
    names = (line.partition("#")[0].strip().lstrip("\ufeff") for line in lines)
    return sorted(objects.commits(repository, names).values())[:_MOST_IGNORED]
