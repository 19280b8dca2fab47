"""Which of the graph's records belong in this checkout, when its files lack some.

The graph has met the records of every branch that was ever checked out. Those of another branch
must not count here, nor be written here, where they would block `git checkout` and `git pull`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.git import diff, index, log, objects
from threadgraph.git.repository import Repository
from threadgraph.storage.mirror.layout import holds_records
from threadgraph.storage.sync.store import Store

_RECORD_ID = re.compile(r'^\{"id": ?"([^"]+)"', re.MULTILINE)


class BranchScope:
    """It lasts for one command, and asks git each question once, when a record is missing."""

    def __init__(self, store: Store, *, everything: bool = False, restoring: bool = True) -> None:
        """A read is not `restoring`: it brings back nothing that git has no copy of."""
        self.origin = store.origin()
        self.branch = self.origin.partition(":")[2]
        self._store, self._everything, self._restoring = store, everything, restoring
        self._root = str(store.layout.root)

    def away(
        self, missing: Sequence[Record], origins: Mapping[str, str], *, has_files: bool
    ) -> set[str]:
        """The ids of the missing records that do not belong in this checkout."""
        if not missing or not self.may_hold_back:
            return set()
        own = (self.origin, f"{self._store.graph.checkout}:")

        def belongs(record: Record) -> bool:
            if record.kind == records.FORGET:
                return has_files
            if record.id in self._deleted:
                return True
            if origins.get(record.id, self.origin) not in own:
                return False
            # A model's summary is made in the graph, and waits there for the next sync.
            if not self._restoring:
                return record.kind == records.SUMMARY
            return record.id not in self._on_other_refs and record.id not in self._abandoned

        return {record.id for record in missing if not belongs(record)}

    def orphans(
        self, away: Sequence[Record], origins: Mapping[str, str], paths: Sequence[str]
    ) -> list[Record]:
        """The records written here that no commit holds. `paths` is where they would be."""
        found = [
            record
            for record in away
            if origins.get(record.id, "").startswith(f"{self._store.graph.checkout}:")
            and record.id not in self._on_other_refs
        ]
        in_history = self._added_by(self._head, paths) if found else set()
        return [record for record in found if record.id not in in_history]

    @property
    def may_hold_back(self) -> bool:
        return not self._everything and self.repository is not None

    @cached_property
    def repository(self) -> Repository | None:
        """The one whose branches can differ in their records."""
        layout, repository = self._store.layout, self._store.repository()
        if repository is None:
            return None
        if repository.root == layout.root:
            # In format 1, checkouts that share a graph can all write a record's line to one file.
            return repository if self._store.has_own_graph or layout.has_log else None
        is_ignored = repository.has_git and index.ignores(repository, layout.format_file)
        return None if is_ignored else repository

    @property
    def ignores_pages(self) -> bool:
        """Whether the pages stay behind when git switches branches."""
        return self._store.layout.has_log and self.repository is not None

    @cached_property
    def tracked(self) -> set[str]:
        """The mirror's paths in git's index, apart from the log."""
        repository = self._store.repository()
        if not (repository and repository.has_git):
            return set()
        paths = (f"{repository.root}/{path}" for path in index.tracked(repository, self._root))
        return {path for path in paths if not path.startswith(f"{self._store.layout.log}/")}

    @cached_property
    def _deleted(self) -> set[str]:
        """The ids in HEAD's version of the files that the work tree has changed."""
        changed = diff.uncommitted(self._git, [self._root])
        blobs = {each.old_blob or "" for each in changed if holds_records(each.path)} - {""}
        return _ids_in(objects.texts(self._git, blobs).values())

    @cached_property
    def _on_other_refs(self) -> set[str]:
        return self._added_by(["--all", *self._git.stashes(), "--not", *self._head], [self._root])

    @cached_property
    def _abandoned(self) -> set[str]:
        """The ids in commits that only another branch's reflog, or HEAD's, still knows."""
        own_past = self._git.past_tips(self.branch)
        return self._added_by(["--reflog", "--not", *self._head, *own_past], [self._root])

    def _added_by(self, revisions: Sequence[str], paths: Sequence[str]) -> set[str]:
        changes = log.changes(self._git, *revisions, paths=paths) if revisions else []
        return _ids_in(diff.added_lines(self._git, (e for e in changes if holds_records(e.path))))

    @property
    def _head(self) -> list[str]:
        return ["HEAD"] if self._git.commit() else []

    @property
    def _git(self) -> Repository:
        assert self.repository is not None
        return self.repository


def _ids_in(texts: Iterable[str]) -> set[str]:
    found = [record_id for text in texts for record_id in _RECORD_ID.findall(text)]
    # An annotation's line has its id without the prefix.
    return {*found, *(f"{records.ANNOTATION}:{each}" for each in found)}
