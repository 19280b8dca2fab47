"""Splitting markdown that holds git's conflict markers back into the two files it came from."""

import re

from threadgraph.mirror import markdown_syntax as syntax

_STRUCTURE = re.compile(r"(?:entry|status|ball|created):|<!-- entry-id:", re.IGNORECASE)


def sides_of(lines: list[str]) -> list[list[str]]:
    hunks = _hunks(lines)
    # Only our own files escape markers. In another tool's, a body may be quoting a conflict.
    is_real = any(syntax.STAMP.fullmatch(line) for line in lines) if hunks else False
    is_real = is_real or any(
        _STRUCTURE.match(line) for start, _, _, end in hunks for line in lines[start:end]
    )
    if not is_real:
        return [lines]
    ours: list[str] = []
    theirs: list[str] = []
    at = 0
    for start, base, divider, end in hunks:
        ours += lines[at:start] + lines[start + 1 : base]
        theirs += lines[at:start] + lines[divider + 1 : end]
        at = end + 1
    return [ours + lines[at:], theirs + lines[at:]]


def _hunks(lines: list[str]) -> list[tuple[int, int, int, int]]:
    """Where each starts, where its first side ends, its divider, and where it ends."""
    hunks = []
    start = base = divider = None
    for at, line in enumerate(lines):
        marker = line[0] if syntax.CONFLICT_EDGE.match(line) else None
        if marker == "<":
            start, base, divider = at, None, None
        elif marker == "|" and base is None and divider is None:
            base = at
        elif divider is None and line.rstrip() == "=======":
            divider = at
        elif marker == ">" and start is not None and divider is not None:
            hunks.append((start, base or divider, divider, at))
            start = None
    return hunks
