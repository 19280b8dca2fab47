"""Reverts that only their diffs show, and changes that were brought back. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from threadgraph.domain import sources
from threadgraph.history.diffs import Summary
from threadgraph.storage.falkordb.symbol_queries import CommitNode

REVERTS, RELANDS = "REVERTS", "RELANDS"
_AGAIN = re.compile(r"(?i)\A\W*re-?(?:land|apply|submit|do)\w*\W+")
_ROUTINE = 4
"""A change that is made more often than this is a habit, such as a release's switch."""
_SHORTEST_TITLE = 3


class _Patch(NamedTuple):
    id: str
    inverse_id: str
    paths: set[str]
    parts: set[str]
    """The definitions and names that it touched, and the patch id of each file."""
    title: str


def find(
    summaries: Mapping[str, Summary],
    commits: Mapping[str, CommitNode],
    stated: Collection[tuple[str, str]],
    store_folder: str,
) -> set[tuple[str, str, str]]:
    """Each link as the newer hash, its type and the older hash. `summaries` are oldest first."""
    patches = {
        commit: _patch(summary, commits[commit].title, store_folder)
        for commit, summary in summaries.items()
        if commit in commits and commits[commit].role != sources.BOT
    }
    speaks = {newer for newer, _ in stated}
    shown = {pair for pair in _inverses(patches) if pair[0] not in speaks}
    relanded = _relands(patches, {*stated, *shown})
    return {(new, REVERTS, old) for new, old in shown} | {(n, RELANDS, o) for n, o in relanded}


def _patch(summary: Summary, title: str, store_folder: str) -> _Patch:
    """Notes that were committed with a change stay when it is undone, so they do not count."""
    files = [each for each in summary.files if not each.path.startswith(f"{store_folder}/")]
    forward, backward = sorted(e.patch_id for e in files), sorted(e.inverse_id for e in files)
    parts = {*forward, *summary.names, *(each.key for each in summary.symbols)}
    return _Patch("".join(forward), "".join(backward), {e.path for e in files}, parts, title)


def _inverses(patches: Mapping[str, _Patch]) -> Iterator[tuple[str, str]]:
    times, latest = Counter(each.id for each in patches.values()), dict[str, str]()
    for commit, patch in patches.items():
        if patch.id != patch.inverse_id and times[patch.id] <= _ROUTINE:
            if undone := latest.pop(patch.inverse_id, None):
                yield commit, undone
            latest[patch.id] = commit


def _relands(
    patches: Mapping[str, _Patch], reverts: set[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    undoes = defaultdict[str, list[str]](list)
    for revert, undone in sorted(reverts):
        undoes[revert].append(undone)
    # Reverting a revert brings back what that undid, unless that was itself a revert.
    for revert, undone in reverts:
        yield from (
            (revert, each) for each in undoes.get(undone, ()) if not _is_revert(each, undoes)
        )
    waiting = dict[str, str]()
    for commit, patch in patches.items():
        for mark in _marks(patch):
            if (first := waiting.get(mark)) and _is_like(patch, patches[first]):
                waiting = {key: each for key, each in waiting.items() if each != first}
                yield commit, first
        for undone in undoes.get(commit, ()):
            if undone in patches and not _is_revert(undone, undoes):
                waiting |= dict.fromkeys(_marks(patches[undone]), undone)


def _is_like(patch: _Patch, first: _Patch) -> bool:
    """A title alone may be a routine one, such as that of every update."""
    says_so = _AGAIN.match(patch.title) is not None
    return bool(patch.paths & first.paths) and (says_so or not patch.parts.isdisjoint(first.parts))


def _is_revert(commit: str, undoes: Mapping[str, list[str]]) -> bool:
    """A revert of a revert is none: it makes the first change again."""
    depth = 0
    while undoes.get(commit) and depth < 100:
        commit, depth = undoes[commit][0], depth + 1
    return depth % 2 == 1


def plain_title(title: str) -> str:
    """A title as its first try had it."""
    return sources.bare_title(_AGAIN.sub("", sources.bare_title(title)).strip("\"' "))


def _marks(patch: _Patch) -> list[str]:
    """A second try has the first one's diff, or its title."""
    title = plain_title(patch.title)
    return [patch.id, *([title] if len(title.split()) >= _SHORTEST_TITLE else [])]
