"""Whether most of the code that a plan or a decision brought has since been removed. Pure."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.history import pairing
from threadgraph.storage.falkordb.symbol_queries import Fate
from threadgraph.text import extracts
from threadgraph.values import times

_WRITTEN_UP_WITHIN = 7 * times.DAY
"""An entry may be written this long after the code that it brought."""
_MOST_NAMED = 3


class Removal(NamedTuple):
    commit_key: str
    note: str


def find(instant: int, fates: Sequence[Fate]) -> Removal | None:
    """`fates` are those of the symbols that one entry names, oldest first."""
    added = {e.symbol_key: e.instant for e in reversed(fates) if e.kind == pairing.ADDED}
    own = {key for key, at in added.items() if at > instant - _WRITTEN_UP_WITHIN}
    own = own or {each.symbol_key for each in fates}
    last = {e.symbol_key: e for e in fates if e.kind == pairing.REMOVED and e.symbol_key in own}
    gone = [each for each in last.values() if each.instant > instant]
    if 2 * len(gone) <= len(own):
        return None
    ((key, _),) = Counter(each.commit_key for each in gone).most_common(1)
    first, *_ = taken = [each for each in gone if each.commit_key == key]
    names = ", ".join(sorted({each.name for each in taken})[:_MOST_NAMED])
    by = f"{first.commit[:8]} ({extracts.shorten(first.title, 80)})"
    return Removal(key, f"Code that it names was removed by {by}: {names}")
