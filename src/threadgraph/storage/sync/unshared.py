"""Counting the mirror's records that git has not taken to the teammates."""

import contextlib
from pathlib import Path

from threadgraph.domain.reports import Unshared
from threadgraph.storage.git import Repository
from threadgraph.storage.mirror import files, layout


def count(repository: Repository, folder: Path) -> Unshared:
    uncommitted = _added(repository, folder, "diff", "HEAD" if repository.commit() else "--cached")
    new = repository.ask("ls-files", "-z", "--others", "--exclude-standard", "--", str(folder))
    for path in filter(layout.holds_records, (new or "").split("\0")):
        with contextlib.suppress(OSError), files.open_regular(repository.root / path) as file:
            uncommitted += sum(1 for _ in file)
    has_remote = bool(repository.ask("remote"))
    unpushed = has_remote and _added(
        repository, folder, "log", "--format=", "HEAD", "--not", "--remotes"
    )
    return Unshared(uncommitted=uncommitted, unpushed=unpushed)


def _added(repository: Repository, folder: Path, *command: str) -> int:
    listed = repository.ask(*command, "--numstat", "--no-renames", "-z", "--", str(folder)) or ""
    rows = (row.strip().split("\t", 2) for row in listed.split("\0"))
    return sum(int(row[0]) for row in rows if row[0].isdecimal() and layout.holds_records(row[2]))
