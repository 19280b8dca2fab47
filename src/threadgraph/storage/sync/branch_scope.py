"""Which of the graph's records belong in this checkout, when its files lack some.

The graph has met the records of every branch that was ever checked out. Those of another branch
must not count here, nor be written here, where they would block `git checkout` and `git pull`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.storage.git import Repository
from threadgraph.storage.sync.store import Store

_PATCH = ("--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--no-renames")
_RECORD_ID = r'^{}\{{"id": ?"([^"]+)"'


class BranchScope:
    """For one command. Git is asked each question once, and only if a record is missing."""

    def __init__(self, store: Store, *, everything: bool = False, restoring: bool = True) -> None:
        """A read is not `restoring`: it brings back nothing that git has no copy of."""
        self.origin = store.origin()
        self.branch = self.origin.partition(":")[2]
        self._store, self._everything, self._restoring = store, everything, restoring
        self._root = str(store.layout.root)

    def away(
        self, missing: Sequence[Record], origins: Mapping[str, str], *, has_files: bool
    ) -> set[str]:
        """Of the records that the files lack, the ids of those that do not belong here."""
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
        """Those of this checkout that no commit holds either. `paths` is where they would be."""
        found = [
            record
            for record in away
            if origins.get(record.id, "").startswith(f"{self._store.graph.checkout}:")
            and record.id not in self._on_other_refs
        ]
        in_history = self._added_by(["HEAD"], paths) if found else set()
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
            return repository if self._store.decides or layout.format > 1 else None
        return None if repository.ignores(layout.format_file) else repository

    @property
    def ignores_pages(self) -> bool:
        """Whether the pages stay behind when git switches branches."""
        return self._store.layout.format > 1 and self.repository is not None

    @cached_property
    def tracked(self) -> set[str]:
        """The mirror's paths in git's index, apart from the log."""
        if (repository := self._store.repository()) is None:
            return set()
        listed = repository.ask("ls-files", "-z", "--", self._root) or ""
        log = f"{self._store.layout.log}/"
        paths = (f"{repository.root}/{path}" for path in listed.split("\0") if path)
        return {path for path in paths if not path.startswith(log)}

    @cached_property
    def _deleted(self) -> set[str]:
        """In HEAD, but not in the work tree."""
        return _ids_in(self._ask("diff", "HEAD", *_PATCH, "--", self._root), "-")

    @cached_property
    def _on_other_refs(self) -> set[str]:
        stashes = self._ask("stash", "list", "--format=%H").split()
        return self._added_by(["--all", *stashes, "--not", "HEAD"], [self._root])

    @cached_property
    def _abandoned(self) -> set[str]:
        """In commits that only another branch's reflog, or HEAD's, still knows."""
        branch = f"refs/heads/{self.branch}"
        own_past = set(self._ask("log", "-g", "-n", "500", "--format=%H", branch, "--").split())
        return self._added_by(["--reflog", "--not", "HEAD", *own_past], [self._root])

    def _added_by(self, revisions: Sequence[str], paths: Sequence[str]) -> set[str]:
        # A stash is a merge, whose changes git leaves out unless it is asked.
        shown = ("--format=", "--full-history", "--diff-merges=first-parent", "--patch", *_PATCH)
        return _ids_in(self._ask("log", *shown, *revisions, "--", *paths), r"\+")

    def _ask(self, *arguments: str) -> str:
        return (self.repository and self.repository.ask(*arguments)) or ""


def _ids_in(patch: str, sign: str) -> set[str]:
    found = re.findall(_RECORD_ID.format(sign), patch, re.MULTILINE)
    # An annotation's line has its id without the prefix.
    return {*found, *(f"{records.ANNOTATION}:{each}" for each in found)}
