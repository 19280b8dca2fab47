"""A copy of each hand edit's records, kept until a commit on the edit's branch holds them.

Git ignores the pages, so it leaves an edit behind on a branch switch. The copy is in git's own
folder, which neither a switch nor `git clean` touches.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from threadgraph.domain import lines
from threadgraph.domain.records import Record
from threadgraph.git.repository import repository_of
from threadgraph.storage.mirror import files, jsonl
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.sync.store import Store
from threadgraph.values import ids, topics

if TYPE_CHECKING:
    from threadgraph.storage.mirror.snapshot import Snapshot
    from threadgraph.storage.sync.branch_scope import BranchScope


class Backup(NamedTuple):
    """The file for one thread on one branch."""

    path: Path

    @property
    def branch(self) -> str:
        return unquote(self.path.parent.name)

    @property
    def key(self) -> str:
        return self.path.stem

    def read(self) -> list[Record]:
        return jsonl.read(str(self.path), partial(lines.thread_record, topic=self.key), [])


def branch_of(read: "Snapshot", scope: "BranchScope") -> str | None:
    """Where a thread's page was edited. None if git tracks the page, and so looks after it."""
    if not (scope.ignores_pages and (repository := scope.repository) and repository.has_git):
        return None
    saved_at = max((stat[0] for p in read.files.markdown if (stat := read.stats[p])), default=0)
    branch = repository.branch_at(saved_at)
    # Like any uncommitted change, an edit comes along to a new branch, or from a deleted one.
    is_apart = branch and repository.tip_of(branch) not in (None, repository.commit())
    return branch if is_apart else scope.branch


def keep(store: Store, branch: str, topic: str, typed: Sequence[Record]) -> None:
    if folder := _folder(store.layout):
        backup = Backup(folder / quote(branch, safe="") / f"{topics.topic_key(topic)}.jsonl")
        held = {record.id: record for record in (*typed, *backup.read())}
        files.write(backup.path, jsonl.render(each.line for each in held.values()), durable=True)
    if branch != store.origin().partition(":")[2]:
        store.notify(f"{topic} was edited on the branch {branch}, which gets the edit on checkout.")


def listed(layout: Layout) -> list[Backup]:
    folder = _folder(layout)
    return [*map(Backup, sorted(folder.glob("*/[!.]*.jsonl")))] if folder else []


def _folder(layout: Layout) -> Path | None:
    if (repository := repository_of(layout.root)) is None:
        return None
    store = ids.digest(str(layout.base.relative_to(repository.root)))[:12]
    return repository.common_dir / "threadgraph-edits" / store
