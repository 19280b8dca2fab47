"""Which of the graph's records belong in this checkout's files.

A mirror that is tracked with the code differs from branch to branch. Writing out another
branch's records would leave changes that block `git checkout` and `git pull`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.storage.git import Repository
from threadgraph.storage.sync.store import Store

_RECORD_ID = re.compile(r'^\+?\{"id": ?"([^"]+)"', re.MULTILINE)


class BranchScope:
    def __init__(self, store: Store, *, everything: bool = False) -> None:
        self.origin = store.origin()
        self._store = store
        self._everything = everything

    def belonging_here(
        self, missing: Sequence[Record], origins: Mapping[str, str], paths: Sequence[str]
    ) -> set[str]:
        """Of the records that are missing from the files at `paths`, those to write there."""
        if not missing or self._everything or (repository := self.shared_with_code) is None:
            return {record.id for record in missing}
        before_git = f"{self._store.graph.checkout}:"
        ours = {
            r.id for r in missing if origins.get(r.id, self.origin) in (self.origin, before_git)
        }
        if ours:
            # Made on this branch, but then stashed, or committed on a branch that was cut from it.
            changes = ("log", "--all", "--not", "HEAD", "--patch", "--unified=0", "--format=")
            ours -= _ids_in(repository.ask(*changes, "--no-color", "--no-ext-diff", "--", *paths))
        if len(ours) < len(missing):
            committed = ("grep", "-h", "--no-color", "--no-line-number", "-e", '"id"', "HEAD", "--")
            ours |= _ids_in(repository.ask(*committed, *paths)) & {r.id for r in missing}
        return ours

    @property
    def may_hold_back(self) -> bool:
        return not self._everything and self.shared_with_code is not None

    @cached_property
    def shared_with_code(self) -> Repository | None:
        """The code's repository, if the mirror is tracked in it."""
        root, repository = self._store.layout.root, self._store.repository()
        if repository is None or repository.root == root:
            return None
        # check-ignore takes no literal pathspecs, so it is asked for ignored files another way.
        ignored = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "--")
        listed = repository.ask(*ignored, str(root)) or ""
        is_ignored = any(
            root.is_relative_to(repository.root / line) for line in listed.splitlines()
        )
        return None if is_ignored else repository


def _ids_in(text: str | None) -> set[str]:
    found = _RECORD_ID.findall(text or "")
    return {each if ":" in each else f"{records.ANNOTATION}:{each}" for each in found}
