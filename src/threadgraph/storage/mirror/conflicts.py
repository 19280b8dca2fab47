"""Splitting a file that holds git's conflict markers back into the two files it came from."""

import re
from typing import NamedTuple

EDGE = re.compile(r"(<{7}|>{7}|\|{7})(?:\s|$)")


class Hunk(NamedTuple):
    start: int
    first_side_end: int
    divider: int
    end: int


def hunks_in(lines: list[str]) -> list[Hunk]:
    hunks = []
    start = base = divider = None
    for at, line in enumerate(lines):
        marker = line[0] if EDGE.match(line) else None
        if marker == "<":
            start, base, divider = at, None, None
        elif marker == "|" and base is None and divider is None:
            base = at
        elif divider is None and line.rstrip() == "=======":
            divider = at
        elif marker == ">" and start is not None and divider is not None:
            hunks.append(Hunk(start, base or divider, divider, at))
            start = None
    return hunks


def is_marker(line: str) -> bool:
    return EDGE.match(line) is not None or line.rstrip() == "======="


def sides_of(lines: list[str], hunks: list[Hunk]) -> list[list[str]]:
    if not hunks:
        return [lines]
    ours: list[str] = []
    theirs: list[str] = []
    at = 0
    for start, first_side_end, divider, end in hunks:
        ours += lines[at:start] + lines[start + 1 : first_side_end]
        theirs += lines[at:start] + lines[divider + 1 : end]
        at = end + 1
    return [ours + lines[at:], theirs + lines[at:]]
