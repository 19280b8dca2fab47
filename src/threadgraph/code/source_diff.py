"""`diff`: what one commit did to a file, a definition or some lines."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from threadgraph.code import targets, timeline
from threadgraph.code.source import Source
from threadgraph.errors import InputError, NotFoundError
from threadgraph.git import objects
from threadgraph.history import pairing
from threadgraph.history.excerpts import Excerpt
from threadgraph.history.lineage import Lineage, opened
from threadgraph.results.source_code import Diff, DiffLine
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.values import limits

_HASH = re.compile(r"[0-9a-fA-F]{7,64}")


class _Side(NamedTuple):
    """Some lines before or after the commit, and the number of the first."""

    lines: Sequence[str] = ()
    fingerprints: Sequence[int] = ()
    first: int = 1


_Sides = tuple[_Side, _Side]


def of(graph: Graph, source: Source, target: str, commit: str) -> Diff:
    """Only HEAD's history of a tracked file is shown: no stash, other branch or deleted file."""
    checkout = source.checkout
    full = _HASH.fullmatch(commit) and checkout.repository.resolve(commit)
    if not (full and checkout.is_ancestor(full, checkout.head)):
        raise NotFoundError(f"This branch has no commit with the hash {commit[:80]!r}.")
    with opened(checkout.repository, checkout.head, committed=True) as lineage:
        if target in source.paths:
            sides = _of_file(source, lineage, target, full)
        else:
            sides = _of_place(graph, source, lineage, target, full)
    if not sides:
        raise NotFoundError(f"The commit {full[:8]} is not in the history of {target}.")
    rows = [*islice(_rows(*sides), limits.SHOWN_DIFF_LINES + 1)]
    hunks = groupby(rows[: limits.SHOWN_DIFF_LINES], key=lambda row: row[0])
    return Diff(
        hunks=[[line for _, line in hunk] for _, hunk in hunks],
        truncated=len(rows) > limits.SHOWN_DIFF_LINES,
    )


def _of_file(source: Source, lineage: Lineage, path: str, commit: str) -> _Sides | None:
    changes = timeline.of_path(source.checkout, lineage, path)
    if not (change := next((each for each in changes if each.commit == commit), None)):
        return None
    is_new, is_gone = change.kind == pairing.ADDED, change.kind == pairing.REMOVED
    return (
        _Side() if is_new else _whole(source, f"{commit}^", change.old_path or change.path),
        _Side() if is_gone else _whole(source, commit, change.path),
    )


def _of_place(
    graph: Graph, source: Source, lineage: Lineage, target: str, commit: str
) -> _Sides | None:
    checkout, typed = source.checkout, targets.parse(target)
    source.tracked(typed.path)
    place = timeline.resolve(graph, checkout, lineage, checkout.repository.root, typed)
    if isinstance(place, str):
        raise InputError(f"Give the file as {place}.")
    if not (step := next((each for each in place.steps(lineage) if each.commit == commit), None)):
        return None
    before, parent = step.before, commit
    if before:
        parents = objects.parents(lineage.read, commit)
        having = (each for each in parents if before.text in lineage.file(each, before.path))
        parent = next(having, parents[0])
    return _side(source, parent, before), _side(source, commit, step.after)


def _side(source: Source, commit: str, excerpt: Excerpt | None) -> _Side:
    """The lines are cut from the whole masked file, as a part of a key would not look like one."""
    if not excerpt:
        return _Side()
    path, first, last, *_ = excerpt
    lines, fingerprints, _ = _whole(source, commit, path)
    return _Side(lines[first - 1 : last], fingerprints[first - 1 : last], first)


def _whole(source: Source, commit: str, path: str) -> _Side:
    return _Side(*source.lines_and_fingerprints(commit, path))


def _rows(old: _Side, new: _Side) -> Iterator[tuple[int, DiffLine]]:
    """Each line of the diff, after the number of its hunk."""
    hunks = difflib.SequenceMatcher(None, old.fingerprints, new.fingerprints).get_grouped_opcodes()
    for number, hunk in enumerate(hunks):
        for tag, old_start, old_stop, start, stop in hunk:
            for at in range(old_start, old_stop):
                kept_at = new.first + start + at - old_start if tag == "equal" else None
                yield number, DiffLine(old=old.first + at, new=kept_at, text=old.lines[at])
            for at in range(start, stop) if tag != "equal" else ():
                yield number, DiffLine(old=None, new=new.first + at, text=new.lines[at])
