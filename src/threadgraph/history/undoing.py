"""Whether a change undoes an earlier commit, which may be a revert. Pure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadgraph.history import edits
from threadgraph.history.edits import Edit, Effect


class Bar(NamedTuple):
    covered: float
    """The share of the earlier commit's effect that must be undone."""
    devoted: float
    """The share of a hunk that must go to that. Rewriting or deleting much more is other work."""


# A second try is seldom the same as the first, and reverts are few, so their bar is lower.
FOR_A_REVERT, FOR_A_FIX = Bar(0.5, 0.3), Bar(0.8, 0.7)
_MAIN_PART = 0.3
_DISTINCT = 40
"""So many runs of tokens are recognised anywhere. Fewer count only at the same place."""


class Comparison:
    """One change, ready to be compared with many commits. `known` has the words of its files."""

    def __init__(self, change: Sequence[Edit], known: set[str]) -> None:
        self._known = known
        effects = [edits.effect(each.old, each.new, known) for each in change]
        whole = edits.net(effects)
        self._hunks = [*zip(change, effects, strict=True)]
        self._net_hunks = [(edit, effect & whole) for edit, effect in self._hunks]
        self._tokens = [({*each.old.split()}, {*each.new.split()}) for each in change]

    def undoes(self, past: Sequence[Edit], bar: Bar) -> tuple[float, Edit] | None:
        """How much of the commit it undoes, and the hunk that does most of that."""
        sizes = [(len(each.old) + len(each.new), self._could_undo(each, bar)) for each in past]
        possible = sum(size for size, could in sizes if could)
        if possible <= _MAIN_PART * bar.covered * sum(size for size, _ in sizes):
            return None
        inverse = [edits.effect(each.new, each.old, self._known) for each in past]
        gross = sum(inverse, Counter())
        # A commit that mostly moved code is undone by moving it back, and by no other move.
        if edits.net(inverse).total() < _MAIN_PART * gross.total():
            return _covered(self._hunks, past, gross, bar, anywhere=False)
        found = (
            _covered(self._net_hunks, part, wanted, bar, anywhere=wanted.total() >= _DISTINCT)
            for part, wanted in _parts(past, inverse)
        )
        return max(filter(None, found), default=None)

    def _could_undo(self, edit: Edit, bar: Bar) -> bool:
        """A quick test by single tokens, which rules out most commits."""
        put_in, taken_out = (self._known.intersection(e.split()) for e in (edit.new, edit.old))
        allowed = (1 - bar.covered) / 2 * (len(put_in) + len(taken_out))
        return any(len(put_in - old) + len(taken_out - new) <= allowed for old, new in self._tokens)


def _parts(
    past: Sequence[Edit], effects: Sequence[Effect]
) -> Iterator[tuple[Sequence[Edit], Effect]]:
    """The whole commit, and each file and hunk that is a main part of it."""
    whole, by_file = edits.net(effects), defaultdict[str, list[int]](list)
    for at, each in enumerate(past):
        by_file[each.path].append(at)
    everything = tuple(range(len(past)))
    for places in {everything, *map(tuple, by_file.values()), *((at,) for at in everything)}:
        effect = edits.net(effects[at] for at in places) & whole
        if effect and effect.total() >= _MAIN_PART * whole.total():
            yield [past[at] for at in places], effect


def _covered(
    hunks: Sequence[tuple[Edit, Effect]],
    part: Sequence[Edit],
    wanted: Effect,
    bar: Bar,
    *,
    anywhere: bool,
) -> tuple[float, Edit] | None:
    context = {line for each in part for line in each.context}
    devoted = [
        (shared, edit)
        for edit, effect in hunks
        if (shared := wanted & effect) and shared.total() >= bar.devoted * effect.total()
        if anywhere or _is_at(edit, part, context)
    ]
    covered = (sum((shared for shared, _ in devoted), Counter()) & wanted).total() / wanted.total()
    return (
        (covered, max(devoted, key=lambda e: e[0].total())[1]) if covered >= bar.covered else None
    )


def _is_at(edit: Edit, part: Sequence[Edit], context: set[str]) -> bool:
    """A hunk with no neighbours to go by is at the same place if it is in the same file."""
    if context and edit.context:
        return not context.isdisjoint(edit.context)
    return any(each.path == edit.path for each in part)
