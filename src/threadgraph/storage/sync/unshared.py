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
            uncommitted += sum(1 for line in file if line.strip())
    has_remote = bool(repository.ask("remote"))
    unpushed = has_remote and _added(
        repository, folder, "log", "--format=", "HEAD", "--not", "--remotes"
    )
    return Unshared(uncommitted=uncommitted, unpushed=unpushed)


def _added(repository: Repository, folder: Path, *command: str) -> int:
    options = ("--patch", "--unified=0", "--no-renames", "--no-color", "--no-ext-diff", "--text")
    patch, count, path = repository.ask(*command, *options, "--", str(folder)) or "", 0, ""
    for line in patch.split("\n"):
        path = line.rstrip('"\t') if line.startswith("+++ ") else path
        count += line.startswith("+{") and layout.holds_records(path)
    return count
