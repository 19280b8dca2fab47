"""Merging two edits that were made to one text, as git would merge their lines."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple


class Merged(NamedTuple):
    text: str
    has_clash: bool = False
    """Both changed the same lines in different ways, and there the later edit stands."""


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


@lru_cache(maxsize=64)
def merge(base: str, earlier: str, later: str) -> Merged:
    lines = base.split("\n")
    theirs, ours = _hunks(lines, earlier), _hunks(lines, later)
    apart = [
        hunk
        for hunk in theirs
        if not any(hunk.start <= other.end and other.start <= hunk.end for other in ours)
    ]
    for start, end, new in sorted(apart + ours, reverse=True):
        lines[start:end] = new
    return Merged("\n".join(lines), any(hunk not in apart and hunk not in ours for hunk in theirs))


def _hunks(base: list[str], edited: str) -> list[_Hunk]:
    lines = edited.split("\n")
    return [
        _Hunk(start, end, lines[first:last])
        for change, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes()
        if change != "equal"
    ]
