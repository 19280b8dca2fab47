"""Comparing what entries cite, as it was in their commits, with the work tree."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from threadgraph.code import anchors
from threadgraph.code.anchors import Anchor
from threadgraph.code.branches import Branches
from threadgraph.code.checkout import Checkout
from threadgraph.code.tree import Tree
from threadgraph.git import index, objects
from threadgraph.storage.falkordb.code_queries import Citing

STALE_FROM = 0.5
# A file's time comes from a coarser clock than an entry's. This is its tick in microseconds.
_CLOCK_TICK = 10_000
# Code that has gone to another file still holds, though not where the entry says.
_MOVED = 0.25


class CitedFile(NamedTuple):
    path: str
    now: str | None
    """Its name today. None if it has vanished."""
    anchors: list[Anchor]

    @property
    def lost(self) -> list[Anchor]:
        found = (each for each in self.anchors if each.loss >= STALE_FROM)
        return sorted(found, key=lambda each: (-each.loss, each.label != each.evidence))


class Outdated(NamedTuple):
    score: float
    """The mean loss of all that the entry points at."""
    base: str
    files: list[CitedFile]
    """The files that have lost something, the greatest loss first."""


def outdated(
    checkout: Checkout, branches: Branches, citing: Sequence[Citing]
) -> dict[str, Outdated]:
    """The outdated entries by key, the most outdated first."""
    # On an unmerged branch the files differ because the work has not arrived here yet.
    citing = [each for each in citing if each.paths and not branches.is_unmerged(each.branch)]
    known = objects.commits(checkout.repository, (each.commit for each in citing))
    based = [
        (each, base)
        for each in citing
        if (base := known.get(each.commit or "") or checkout.commit_at(each.instant))
    ]
    if not based:
        return {}
    compared = _Comparison(checkout, based).files()
    # Looking for moved code reads the whole tree, and can only lower a score.
    cited = [files if _judged("", files, set()).score >= STALE_FROM else [] for files in compared]
    missing = {
        a.evidence for files in cited for file in files for a in file.anchors if a.is_distinct
    }
    moved = checkout.still_in_code(missing)
    judged = {
        each.key: _judged(base, files, moved)
        for (each, base), files in zip(based, cited, strict=True)
    }
    ranked = sorted(judged, key=lambda key: -judged[key].score)
    return {key: judged[key] for key in ranked if judged[key].score >= STALE_FROM}


def _judged(base: str, files: list[CitedFile], moved: set[str]) -> Outdated:
    def weighed(anchor: Anchor) -> Anchor:
        has_moved = anchor.is_distinct and anchor.evidence in moved
        return anchor._replace(loss=anchor.loss * _MOVED) if has_moved else anchor

    files = [file._replace(anchors=[*map(weighed, file.anchors)]) for file in files]
    score = fmean([each.loss for file in files for each in file.anchors] or [0])
    return Outdated(score, base, sorted((f for f in files if f.lost), key=lambda f: -len(f.lost)))


class _Comparison:
    """Cited files as they were in their entries' commits and as they are, asked for in bulk."""

    def __init__(self, checkout: Checkout, based: list[tuple[Citing, str]]) -> None:
        self._checkout, self._based = checkout, based
        self._renames = checkout.renames(sorted({base for _, base in based}))
        files, former = checkout.files, checkout.former_files(self._renames)
        self._meanings = {
            cited: {cited, *files.ending_in(cited), *former.ending_in(cited)}
            for cited in {path for each, _ in based for path in each.paths}
        }
        self._name_today = {
            path: self._renames.name_today(path, files)
            for paths in self._meanings.values()
            for path in paths
        }
        present = {*filter(None, self._name_today.values())}
        self._now = index.current_blobs(checkout.repository, present)
        cited_at = ((base, cited) for each, base in based for cited in each.paths)
        wanted = ((base, path) for base, cited in cited_at for path in self._meanings[cited])
        self._then = objects.blobs_at(checkout.repository, wanted)

    def files(self) -> list[list[CitedFile]]:
        """The cited files of each entry. The list is empty if all of them are as they were."""
        meant = [self._meant(entry, base) for entry, base in self._based]
        wanted = {content for files in meant for _, content in files}
        then = self._checkout.old_texts(wanted)
        names = {name for files in meant for path, _ in files if (name := self._name_today[path])}
        now = self._checkout.texts_now({name: self._now[name] for name in names})
        found = []
        for (entry, _), files in zip(self._based, meant, strict=True):
            named, cited = anchors.names_in(entry.text), []
            for (path, content), spellings in sorted(files.items()):
                name, old = self._name_today[path], then.get(content, "")
                new = now.get(name, old) if name else ""
                new = new if self._differs(entry, path, content) else old
                lost = anchors.in_file(entry.text, spellings, named, path, old, new)
                if name is None:
                    lost = [Anchor("", 1), *(each for each in lost if each.label)]
                cited.append(CitedFile(path, name, lost))
            found.append(cited)
        return found

    def _meant(self, entry: Citing, base: str) -> dict[tuple[str, str], list[str]]:
        """The spellings of each file that the entry cites."""
        files = defaultdict(list)
        for cited in entry.paths:
            if file := self._file_then(cited, base):
                files[file].append(cited)
        return files if any(self._differs(entry, *file) for file in files) else {}

    def _differs(self, entry: Citing, path: str, content: str) -> bool:
        name = self._name_today[path]
        return name is None or (
            self._now.get(name, content) != content and self._is_newer(name, entry.instant)
        )

    def _file_then(self, cited: str, base: str) -> tuple[str, str] | None:
        """The one file that was meant, and its content's id then or when it was first committed."""
        paths = self._meanings[cited]
        contents = {path: held for path in paths if (held := self._then.get((base, path)))}
        if not contents:
            added = {path: file for path in paths if (file := self._renames.by_name.get(path))}
            contents = {
                path: file.first_blob
                for path, file in added.items()
                if file.commit and file.names[0] == path
                if not self._checkout.is_ancestor(file.commit, base)
            }
        path = Tree(contents).locate(cited)
        return (path, contents[path]) if path else None

    def _is_newer(self, path: str, instant: int) -> bool:
        """Whether a file was written after an entry. When the edit was committed does not count."""
        try:
            written = (self._checkout.repository.root / path).lstat().st_mtime_ns // 1000
        except OSError:
            return True
        return written > instant - _CLOCK_TICK
