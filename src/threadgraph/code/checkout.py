"""One look at the code's repository: which files it has, what they held, and where they went."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from threadgraph.code.tree import Tree
from threadgraph.git import diff, index, log, objects, renames
from threadgraph.git.diff import ChangedFile
from threadgraph.git.renames import Renames
from threadgraph.git.repository import Repository

_MOST_FORKS = 200
_LARGEST_TEXT = 2_000_000
_PROSE = ("*.md", "*.rst", "*.adoc", "*.txt", "*.jsonl")


class Checkout:
    """A repository at its HEAD. Git is asked each thing once, and only when it is needed."""

    def __init__(self, repository: Repository, head: str, store: Path | None = None) -> None:
        """The files under `store` are hidden, as their names would give away tenants' topics."""
        self.repository = repository
        self._hidden = (store_prefix(repository, store),) if store else ()
        self.head = head
        self.is_ancestor = cache(repository.is_ancestor)

    @classmethod
    def of(cls, repository: Repository | None, store: Path | None = None) -> "Checkout | None":
        """None without a repository, a first commit or git."""
        head = repository and repository.has_git and repository.commit()
        return cls(repository, head, store) if repository and head else None

    @cached_property
    def files(self) -> Tree:
        """The files that are tracked and have not been deleted from the work tree."""
        tracked, deleted = self._tracked_and_deleted
        return Tree(filter(self.shows, tracked.difference(deleted)))

    def shows(self, path: str) -> bool:
        return not path.startswith(self._hidden)

    @cached_property
    def _tracked_and_deleted(self) -> tuple[set[str], list[str]]:
        return index.tracked_and_deleted(self.repository)

    @cached_property
    def commit_at(self) -> Callable[[int], str | None]:
        return log.timeline(self.repository, self.head)

    def renames(self, since: Sequence[str] = ()) -> Renames:
        """The renames up to the work tree, since these commits and HEAD parted, or else all."""
        repository, head = self.repository, self.head
        fork = 0 < len(since) <= _MOST_FORKS and repository.merge_base([head, *since], of_all=True)
        known = _renames_since(repository, fork, head) if fork else renames.up_to(repository, head)
        # Only a staged file can be a rename, and the index is far quicker to compare than files.
        _, gone = self._tracked_and_deleted
        deleted = (ChangedFile(diff.DELETED, path, path, None, None) for path in gone)
        return known.with_uncommitted(
            [*diff.uncommitted(repository, staged=True, renames=True), *deleted]
        )

    def former_files(self, known: Renames) -> Tree:
        """The paths that files have given up."""
        return Tree(path for path in known.by_name if path not in self.files and self.shows(path))

    def names_today(self, cited: Collection[str]) -> dict[str, str]:
        """The file that each path stands for, though it may be a short name or an old one."""
        files = self.files
        meant = {path: files.locate(path) or path for path in cited}
        if lost := [path for path in cited if meant[path] not in files]:
            former = self.former_files(known := self.renames())
            for path in lost:
                if not files.ending_in(path) and (old := former.locate(path)):
                    meant[path] = known.name_today(old, files) or old
        return meant

    def old_texts(self, blobs: Collection[str]) -> dict[str, str]:
        return objects.texts(self.repository, blobs, most_bytes=_LARGEST_TEXT)

    def texts_now(self, blobs: dict[str, str]) -> dict[str, str]:
        """The text of each file now, given its blob. One that this checkout lacks is left out."""
        absent = blobs.keys() & index.outside_sparse_checkout(self.repository)
        kept = self.old_texts({blobs[path] for path in absent})
        on_disk = partial(objects.text_on_disk, self.repository, most_bytes=2 * _LARGEST_TEXT)
        found = {path: on_disk(path) for path in blobs.keys() - absent}
        return found | {path: kept[blobs[path]] for path in absent if blobs[path] in kept}

    def still_in_code(self, texts: Collection[str]) -> set[str]:
        """The names and lines that a tracked file has. Prose is skipped: it names dead code."""
        return index.grep(self.repository, texts, skip=_PROSE) if texts else set()


def store_prefix(code: Repository, store_folder: Path) -> str:
    """How the paths of the store's files start."""
    return f"{os.path.relpath(os.path.realpath(store_folder), os.path.realpath(code.root))}/"


@lru_cache(maxsize=16)
def _renames_since(repository: Repository, fork: str, head: str) -> Renames:
    return renames.among(log.commits(repository, f"{fork}..{head}"))
