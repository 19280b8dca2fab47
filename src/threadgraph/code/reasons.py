"""Ordering the entries behind a file: which explain it most. Pure."""

import math
from collections.abc import Iterable, Sequence

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb.code_queries import Citation
from threadgraph.values import times

_ENOUGH_WORDS = 150
_GROUPS = {None: 1, sources.COMMIT: 2}
_OTHER_SOURCES, _SELDOM_A_REASON = 3, 4


def best_commits(commits: Sequence[Citation]) -> list[Citation]:
    """A commit explains more the more it says, and the fewer other files it says it of."""
    first = min((each.instant for each in commits), default=0)

    def worth(commit: Citation) -> tuple[bool, float, int, str]:
        said = math.log1p(min(commit.reason_words, _ENOUGH_WORDS) / 5)
        others = max(commit.file_count - len(commit.paths), 0)
        score = said - 0.5 * math.log1p(others) + (0.3 if commit.has_pull else 0)
        score += 1 if commit.instant == first else 0
        return commit.role in (sources.BOT, sources.SWEEP), -score, -commit.instant, commit.key

    return sorted(commits, key=worth)


def in_order(written: Iterable[Entry], history: Sequence[Entry], *, of_line: bool) -> list[Entry]:
    """Order the entries. `history` keeps its order, and for a line comes right after decisions."""
    places = {entry.id: at for at, entry in enumerate(history)}

    def rank(entry: Entry) -> tuple[bool, bool, float, bool, int, str]:
        group: float = _GROUPS.get(entry.source_kind, _OTHER_SOURCES)
        if entry.id in places:
            is_noise = entry.role in (sources.BOT, sources.SWEEP) and not of_line
            group = 0.5 if of_line else _SELDOM_A_REASON if is_noise else _GROUPS[sources.COMMIT]
        elif entry.is_decision:
            group = 0
        place = places.get(entry.id, -(times.parse(entry.timestamp) or 0))
        is_unmerged, is_dead = entry.standing == standing.UNMERGED, entry.standing in standing.DEAD
        is_proposal = group == 0 and entry.standing == standing.PROPOSED
        return is_unmerged, is_dead, group, is_proposal, place, entry.id

    return sorted([*(each for each in written if each.id not in places), *history], key=rank)
