"""Counting the mirror's records that git has not taken to the teammates."""

from collections.abc import Iterable
from pathlib import Path

from threadgraph.git import diff, index, log
from threadgraph.git.diff import ChangedFile
from threadgraph.git.repository import Repository
from threadgraph.results.reports import Unshared
from threadgraph.storage.mirror.layout import holds_records


def count(repository: Repository, folder: Path) -> Unshared:
    def records_in(changes: Iterable[ChangedFile]) -> int:
        lines = diff.added_lines(repository, (each for each in changes if holds_records(each.path)))
        return sum(1 for line in lines if line.strip())

    new = [ChangedFile(diff.ADDED, p, p, None, None) for p in index.untracked(repository, folder)]
    can_push = repository.remotes() and repository.commit()
    ahead = log.commits(
        repository, "HEAD", "--not", "--remotes", paths=[str(folder)], renames=False
    )
    return Unshared(
        uncommitted=records_in([*diff.uncommitted(repository, [folder]), *new]),
        unpushed=records_in(each for commit in ahead for each in commit.changes) if can_push else 0,
    )
