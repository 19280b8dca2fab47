"""Following a definition or some lines back through the commits, to the one that wrote them."""

from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from threadgraph.git import ancestry, diff, objects
from threadgraph.git.ancestry import Ancestry
from threadgraph.git.objects import Read
from threadgraph.git.repository import Repository
from threadgraph.history import pairing, predecessors
from threadgraph.history.excerpts import Excerpt
from threadgraph.history.pairing import FileVersions
from threadgraph.history.predecessors import Predecessor
from threadgraph.symbols import languages

_MOST_FILES = 2000
_Visit = tuple[str, str]
"""A commit and a path."""


class Step(NamedTuple):
    commit: str
    kind: str
    before: Excerpt | None
    after: Excerpt | None


class Lineage:
    """One question's view of the history. It remembers which commits changed each path."""

    def __init__(self, repository: Repository, read: Read) -> None:
        self._repository, self._read = repository, read
        self._known: dict[_Visit, Ancestry] = {}
        self._latest = cache(self._latest_change)
        self._changed_files = cache(diff.between)
        self._shallow = repository.shallow_commits()
        self.is_cut_off = False
        """Whether a trace has reached the end of a shallow clone's history."""

    def file(self, commit: str, path: str) -> str:
        """Its text, which is empty if the commit has no such file."""
        return self._read(f"{commit}:{path}") or ""

    def trace(self, commit: str, start: Excerpt) -> list[Step]:
        """The commits that changed an excerpt of this commit, children before their parents."""
        steps, earlier = dict[str, Step](), dict[_Visit, list[_Visit]]()
        waiting = [(self._latest(commit, start.path), start)]
        while waiting:
            commit, now = waiting.pop()
            if (commit, now.path) not in earlier:
                step, sources = self._step(commit, now)
                steps |= {commit: step} if step else {}
                earlier[commit, now.path] = [(each, then.path) for each, then in sources]
                waiting += reversed(sources)
        # A commit counts as later than its parents, whatever its clock said.
        times: dict[_Visit, float] = {}
        for visit in TopologicalSorter(earlier).static_order():
            times[visit] = max([self._known[visit].seconds, *(times[e] + 1e-3 for e in earlier[visit])])
        by_commit = {commit: time for (commit, _), time in times.items()}
        return sorted(steps.values(), key=lambda step: (-by_commit[step.commit], step.commit))

    def _step(self, commit: str, now: Excerpt) -> tuple[Step | None, list[tuple[str, Excerpt]]]:
        """What one commit did to the excerpt, and where to go on."""
        nearest = self._known[commit, now.path].parents
        for parent in nearest:
            if same := now.found_in(self.file(parent, now.path)):
                return None, [(parent, same)]
        if commit in self._shallow:
            self.is_cut_off = True
            return None, []
        found: dict[str, Predecessor] = {}
        for parent in (parents := objects.parents(self._read, commit)):
            if then := self._before(commit, parent, now):
                found[parent] = then
                if then.kind is None:
                    break
        # A merge that took one side's text as it was leads to that side alone.
        same_text = [parent for parent, then in found.items() if then.excerpt.text == now.text]
        found = {same_text[0]: found[same_text[0]]} if same_text else found
        sources = [(self._resumed(p, e.excerpt.path, nearest), e.excerpt) for p, e in found.items()]
        if not found:
            return Step(commit, pairing.ADDED, None, now), []
        then, kind = next(iter(found.values()))
        if len(parents) > 1 and not _has_own_lines(now, (e.excerpt for e in found.values())):
            kind = None
        return Step(commit, kind, then, now) if kind else None, sources

    def _before(self, commit: str, parent: str, now: Excerpt) -> Predecessor | None:
        def changes() -> list[diff.ChangedFile]:
            return self._changed_files(self._repository, f"{parent}..{commit}", renames=True)

        def versions(old_path: str, path: str) -> FileVersions:
            return FileVersions(old_path, self.file(parent, old_path), path, self.file(commit, path))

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

    def _resumed(self, parent: str, path: str, nearest: list[str]) -> str:
        """The commit that gave the parent its version of a file. It is mostly one of `nearest`."""
        text = self.file(parent, path)
        known = (e for e in nearest if (e, path) in self._known and self.file(e, path) == text)
        return next(known, None) or self._latest(parent, path)

    def _latest_change(self, commit: str, path: str) -> str:
        if (commit, path) in self._known:
            return commit
        found = ancestry.of_path(self._repository, commit, path)
        self._known |= {(name, path): each for name, each in found.items()}
        return next(iter(found))


def _has_own_lines(merged: Excerpt, sides: Iterable[Excerpt]) -> bool:
    """Whether a merge wrote something that no side had, as when it settles a conflict."""
    known = {line.strip() for each in sides for line in each.text.split("\n")}
    return any(line.strip() not in known for line in merged.text.split("\n"))
