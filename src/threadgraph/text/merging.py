"""Merging two edits that were made to one text, as git would merge their lines."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


@lru_cache(maxsize=64)
def merge(base: str, earlier: str, later: str) -> tuple[str, bool]:
    """The merged text, and whether the edits clash. Where they do, the later one stands."""
    lines = base.split("\n")
    theirs, ours = _hunks(lines, earlier), _hunks(lines, later)
    apart = [
        hunk
        for hunk in theirs
        if not any(hunk.start <= other.end and other.start <= hunk.end for other in ours)
    ]
    for start, end, new in sorted(apart + ours, reverse=True):
        lines[start:end] = new
    return "\n".join(lines), any(hunk not in apart and hunk not in ours for hunk in theirs)


def _hunks(base: list[str], edited: str) -> list[_Hunk]:
    lines = edited.split("\n")
    return [
        _Hunk(start, end, lines[first:last])
        for change, start, end, first, last in SequenceMatcher(None, base, lines).get_opcodes()
        if change != "equal"
    ]
