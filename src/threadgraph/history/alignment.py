"""Which lines before a commit some lines came from. Pure. Lines are numbered from 0 here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.symbols import tokens

_ALIKE = 0.5
_SMALL_EDIT = 3
_CONTEXT = 3
_MOST_COMPARED = 200
_MOVED_CHARACTERS = 30
"""How much must be the same before lines count as moved, and not as written again."""


class Source(NamedTuple):
    lines: range
    old_edit: range
    new_edit: range
    """The lines, with the whole of each edit that touches them."""
    likeness: float

    def shifted(self, old: int, new: int) -> "Source":
        """The same in whole files, if it was found in parts that start at these lines."""
        edits = _shifted(self.old_edit, old), _shifted(self.new_edit, new)
        return Source(_shifted(self.lines, old), *edits, self.likeness)


def source(old: Sequence[str], new: Sequence[str], wanted: range) -> Source | None:
    """None if all of the wanted lines are new."""
    from rapidfuzz.distance import Indel

    # Brackets and blank lines would match by chance, so they count only if all lines are such.
    has_words = _telling(new[wanted.start : wanted.stop])
    olds, news = map(_telling if has_words else _squeezed, (old, new))
    old_at, new_at = [-1, *olds, len(old)], [-1, *news, len(new)]
    same = {0: 0, len(new_at) - 1: len(old_at) - 1}
    for block in Indel.editops([*olds.values()], [*news.values()]).as_matching_blocks():
        same |= {block.b + step: block.a + step for step in range(1, block.size + 1)}
    places = [at for at in range(1, len(new_at) - 1) if new_at[at] in wanted]
    found, fits, bounds = list[int](), list[float](), list[int]()
    for at in places:
        if at in same:
            found.append(old_at[same[at]])
            fits.append(1)
            continue
        start = next(each for each in range(at, -1, -1) if each in same)
        stop = next(each for each in range(at, len(new_at)) if each in same)
        replaced = old_at[same[start] + 1 : same[stop]]
        fit, line = _nearest(new[new_at[at]], old, replaced[:_MOST_COMPARED])
        is_rewritten = max(len(replaced), stop - start - 1) <= _SMALL_EDIT
        found += [line] if fit >= _ALIKE else replaced if is_rewritten else []
        fits.append(fit)
        bounds += [start, stop]
    if not found:
        return None
    lines = range(min(found), max(found) + 1)
    if not bounds:
        lines = _with_brackets(
            old, lines, new_at[places[0]] - wanted[0], wanted[-1] - new_at[places[-1]]
        )
    old_edit, new_edit = lines, wanted
    if bounds:
        start, stop = min(bounds), max(bounds)
        old_edit = _joined(lines, range(old_at[same[start]] + 1, old_at[same[stop]]))
        new_edit = _joined(wanted, range(new_at[start] + 1, new_at[stop]))
    return Source(lines, old_edit, new_edit, sum(fits) / len(fits))


def moved(
    old: Sequence[str], kept: Sequence[str], new: Sequence[str], wanted: range
) -> Source | None:
    """Their source among the lines that a file lost. `old` and `kept` are its two versions."""
    olds, places = _telling(old), defaultdict[str, list[int]](list)
    lost = Counter(olds.values()) - Counter(_telling(kept).values())
    for at, line in olds.items():
        # Within one file, a line that moved is as frequent as before.
        if line in lost or kept is new:
            places[line].append(at)
    window = range(max(wanted.start - _CONTEXT, 0), min(wanted.stop + _CONTEXT, len(new)))
    lines = _telling(new[window.start : window.stop])
    stayed = Counter(_telling(new).values()) - Counter(olds.values()) if kept is new else {}
    votes = Counter[int]()
    for at, line in lines.items():
        if line not in stayed and len(places[line]) <= _SMALL_EDIT:
            votes.update({place - at: len(line) for place in places[line]})
    start, weight = max(votes.items(), key=lambda vote: vote[1], default=(0, 0))
    if weight < _MOVED_CHARACTERS:
        return None
    begin, inside = max(start - _CONTEXT, 0), _shifted(wanted, -window.start)
    found = source(
        old[begin : start + len(window) + _CONTEXT], new[window.start : window.stop], inside
    )
    if not found or found.likeness < _ALIKE:
        return None
    lines_then = _shifted(found.lines, begin)
    return Source(lines_then, lines_then, wanted, found.likeness)


def _nearest(line: str, old: Sequence[str], among: Sequence[int]) -> tuple[float, int]:
    words = tokens.words(line)

    def fit(other: str) -> float:
        theirs = tokens.words(other)
        shorter, longer = sorted((f" {' '.join(each)} " for each in (words, theirs)), key=len)
        # A line that was wrapped or joined is a part of the other.
        is_part = shorter in longer and len(shorter) > 8
        return max(tokens.likeness(theirs, words), _ALIKE if is_part else 0)

    return max(((fit(old[at]), at) for at in among), default=(0, 0))


def _squeezed(lines: Sequence[str]) -> dict[int, str]:
    return {at: "".join(line.split()) for at, line in enumerate(lines)}


def _telling(lines: Sequence[str]) -> dict[int, str]:
    return {at: e for at, e in _squeezed(lines).items() if e.strip("{}()[];,*/#\\\ufeff")}


def _with_brackets(old: Sequence[str], lines: range, before: int, after: int) -> range:
    """Widen the lines by up to so many that have no words."""
    start, stop = lines.start, lines.stop
    while start > max(lines.start - before, 0) and not _telling(old[start - 1 : start]):
        start -= 1
    while stop < min(lines.stop + after, len(old)) and not _telling(old[stop : stop + 1]):
        stop += 1
    return range(start, stop)


def _joined(one: range, other: range) -> range:
    return range(min(one.start, other.start), max(one.stop, other.stop))


def _shifted(lines: range, by: int) -> range:
    return range(lines.start + by, lines.stop + by)
