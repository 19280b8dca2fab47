"""Following a definition or some lines back through the commits, to the one that wrote them."""

import contextlib
import heapq
import math
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from threadgraph.git import diff, objects
from threadgraph.git.ancestry import PathHistories
from threadgraph.git.objects import Read
from threadgraph.git.repository import Repository
from threadgraph.history import excerpts, pairing, predecessors
from threadgraph.history.excerpts import Excerpt
from threadgraph.history.pairing import FileVersions
from threadgraph.history.predecessors import Predecessor
from threadgraph.symbols import languages
from threadgraph.symbols.definitions import Symbol
from threadgraph.values import limits

WORK_TREE = ""
"""It stands where a commit would, for the files as they are on disk."""
_MOST_FILES = 2000
_RECENT_VERSIONS = 30
_MOST_REMEMBERED = 1_000_000
_Visit = tuple[str, str]
"""A commit and a path."""


class Step(NamedTuple):
    commit: str
    kind: str
    before: Excerpt | None
    after: Excerpt | None


class Lineage:
    """One question's view of the history. It remembers which commits changed each path."""

    def __init__(
        self, repository: Repository, read: Read, paths: PathHistories, head: str, committed: bool
    ) -> None:
        self.repository, self.read, self.head = repository, read, head
        self.latest = head if committed else WORK_TREE
        """The version whose lines and names the question means."""
        self._paths = paths
        self._changed_files = cache(self._changes)
        self._shallow = repository.shallow_commits()
        self.is_edited = False
        """Whether a trace has started from text that differs from HEAD's."""
        self.is_cut_off = False
        """Whether a trace has reached the end of a shallow clone's history."""

    def file(self, commit: str, path: str) -> str:
        """Its text, which is empty if the commit has no such file."""
        if commit != WORK_TREE:
            return self.read(f"{commit}:{path}") or ""
        text = objects.text_on_disk(self.repository, path, most_bytes=limits.SOURCE_BYTES + 1)
        return "" if len(text.encode()) > limits.SOURCE_BYTES or "\0" in text else text

    def trace(self, commit: str, start: Excerpt, most: float = math.inf) -> list[Step]:
        """The latest commits that changed an excerpt of this one, children before their parents."""
        if commit == WORK_TREE:
            if same := start.found_in(self.file(self.head, start.path)):
                return self.trace(self.head, same, most)
            then = self._before(WORK_TREE, self.head, start)
            self.is_edited |= bool(then and then.kind == pairing.CHANGED)
            return self.trace(self.head, then.excerpt, most) if then else []
        kept = _remembered(
            self.repository, str(self.repository.history_version()), commit, start, most
        )
        steps, is_cut_off = kept[0] if kept else (self._walk(commit, start, most), self.is_cut_off)
        if not kept and sum(len(e.after.text) for e in steps if e.after) < _MOST_REMEMBERED:
            kept.append((steps, is_cut_off))
        self.is_cut_off |= is_cut_off
        return steps

    def _walk(self, commit: str, start: Excerpt, most: float) -> list[Step]:
        steps, earlier = dict[str, Step](), dict[_Visit, list[_Visit]]()
        waiting = [(0, self._paths.latest(commit, start.path), start)]
        while waiting and len(steps) < most:
            _, commit, now = heapq.heappop(waiting)
            if (commit, now.path) not in earlier:
                step, sources = self._step(commit, now)
                steps |= {commit: step} if step else {}
                if step and not step.before and (restored := self._restored(commit, now)):
                    removal, last_version = restored
                    assert removal.before
                    steps[removal.commit], earlier[commit, now.path] = (
                        removal,
                        [(removal.commit, now.path)],
                    )
                    commit, sources = removal.commit, [(last_version, removal.before)]
                earlier[commit, now.path] = [(each, then.path) for each, then in sources]
                for each, old in sources:
                    heapq.heappush(waiting, (-self._paths.of(each, old.path).seconds, each, old))
        # A commit counts as later than its parents, whatever its clock said.
        times: dict[_Visit, float] = {}
        for visit in TopologicalSorter(earlier).static_order():
            after_parents = (times[each] + 1e-3 for each in earlier.get(visit, ()))
            times[visit] = max([self._paths.of(*visit).seconds, *after_parents])
        by_commit = {commit: time for (commit, _), time in times.items()}
        return sorted(steps.values(), key=lambda step: (-by_commit[step.commit], step.commit))

    def _step(self, commit: str, now: Excerpt) -> tuple[Step | None, list[tuple[str, Excerpt]]]:
        """What one commit did to the excerpt, and where to go on."""
        nearest = self._paths.of(commit, now.path).parents
        for parent in nearest:
            if same := now.found_in(self.file(parent, now.path)):
                return None, [(parent, same)]
        if commit in self._shallow:
            self.is_cut_off = True
            return None, []
        found: dict[str, Predecessor] = {}
        for parent in (parents := objects.parents(self.read, commit)):
            if then := self._before(commit, parent, now):
                found[parent] = then
                if then.kind is None:
                    break
        # A merge that took one side's text as it was leads to that side alone.
        same_text = [parent for parent, then in found.items() if then.excerpt.text == now.text]
        found = {same_text[0]: found[same_text[0]]} if same_text else found
        sources = [
            (self._resumed(parent, old.path, nearest if old.path == now.path else []), old)
            for parent, (old, _) in found.items()
        ]
        if not found:
            return Step(commit, pairing.ADDED, None, now), []
        before, kind = next(iter(found.values()))
        if len(parents) > 1 and not _has_own_lines(now, (e.excerpt for e in found.values())):
            kind = None
        return Step(commit, kind, before, now) if kind else None, sources

    def _restored(self, commit: str, now: Excerpt) -> tuple[Step, str] | None:
        """If the same text was removed not long before: that removal, and the version before it."""
        versions = [commit]
        while len(versions) < _RECENT_VERSIONS and (
            parents := self._paths.of(versions[-1], now.path).parents
        ):
            versions.append(parents[0])
        for removal, older in pairwise(versions[1:]):
            if now.text in (file := self.file(older, now.path)):
                around = now.definition(self.file(commit, now.path))
                if then := _inside(around, now, file) or now.found_in(file):
                    return Step(removal, pairing.REMOVED, then, None), older
        return None

    def _before(self, commit: str, parent: str, now: Excerpt) -> Predecessor | None:
        changes = partial(self._changed_files, commit, parent)

        def versions(old_path: str, path: str) -> FileVersions:
            return FileVersions(
                old_path, self.file(parent, old_path), path, self.file(commit, path)
            )

        @cache
        def others() -> list[FileVersions]:
            comment = languages.of(now.path).comment
            fitting = (e for e in changes() if languages.of(e.old_path).comment == comment)
            kept = [e for e in fitting if e.status != diff.ADDED and e.path != now.path]
            return [versions(each.old_path, each.path) for each in kept[:_MOST_FILES]]

        old_path = now.path
        if not self.file(parent, now.path):
            old_path = next((e.old_path for e in changes() if e.path == now.path), now.path)
        return predecessors.find(now, versions(old_path, now.path), others)

    def _changes(self, commit: str, parent: str) -> list[diff.ChangedFile]:
        if commit == WORK_TREE:
            return diff.uncommitted(self.repository, renames=True)
        return diff.between(self.repository, f"{parent}..{commit}", renames=True)

    def _resumed(self, parent: str, path: str, nearest: list[str]) -> str:
        """The commit that gave the parent its version of a file. It is mostly one of `nearest`."""
        text = self.file(parent, path)
        same = (each for each in nearest if self.file(each, path) == text)
        return next(same, None) or self._paths.latest(parent, path)


@contextlib.contextmanager
def opened(repository: Repository, head: str, *, committed: bool = False) -> Iterator[Lineage]:
    with (
        objects.needing_old_versions(repository),
        objects.reading(repository) as read,
        contextlib.closing(PathHistories(repository)) as paths,
    ):
        yield Lineage(repository, read, paths, head, committed)


@lru_cache(maxsize=64)
def _remembered(*_question: object) -> list[tuple[list[Step], bool]]:
    """A place for one trace, as `why`, `history` and their next pages ask for the same."""
    return []


def _inside(around: Symbol | None, now: Excerpt, file: str) -> Excerpt | None:
    """The same lines in a version that has the whole of their definition."""
    if not around or (at := file.find(around.text)) < 0:
        return None
    shift = file.count("\n", 0, at) + 1 - around.first
    return excerpts.of_lines(now.path, file, now.first + shift, now.last + shift, now.name)


def _has_own_lines(merged: Excerpt, sides: Iterable[Excerpt]) -> bool:
    """Whether a merge wrote a line that no side had, or dropped one that all had."""
    own, *theirs = ({line.strip() for line in each.text.split("\n")} for each in (merged, *sides))
    return bool(own - set.union(*theirs) or (len(theirs) > 1 and set.intersection(*theirs) - own))
