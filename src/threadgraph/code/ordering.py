"""Ordering the entries behind some code: which explain it most. Pure."""

import math
from collections.abc import Iterable, Sequence

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb.code_queries import Citation
from threadgraph.values import times

_ENOUGH_WORDS = 150
_FEW_DOCUMENTS = 3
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


def for_a_file(written: Iterable[Entry], history: Sequence[Entry]) -> list[Entry]:
    """Decisions, discussion, `history` in its own order, other sources, and then the dead."""
    places = {entry.id: at for at, entry in enumerate(history)}

    def rank(entry: Entry) -> tuple[bool, bool, int, bool, int, str]:
        group = _GROUPS.get(entry.source_kind, _OTHER_SOURCES)
        if entry.id in places:
            is_noise = entry.role in (sources.BOT, sources.SWEEP)
            group = _SELDOM_A_REASON if is_noise else _GROUPS[sources.COMMIT]
        elif entry.is_decision:
            group = 0
        place = places.get(entry.id, -(times.parse(entry.timestamp) or 0))
        is_unmerged, is_dead = entry.standing == standing.UNMERGED, entry.standing in standing.DEAD
        is_proposal = group == 0 and entry.standing == standing.PROPOSED
        return is_unmerged, is_dead, group, is_proposal, place, entry.id

    return sorted([*(each for each in written if each.id not in places), *history], key=rank)


def for_a_place(
    on_the_place: Iterable[Entry], history: Sequence[Entry], on_its_file: Iterable[Entry]
) -> list[Entry]:
    """The decisions in force on the place itself, `history`, and then whatever else was written."""
    own = for_a_file(on_the_place, [])
    decided = [each for each in own if each.is_decision and each.standing in standing.IN_FORCE]
    ordered = (*decided, *history, *own, *for_a_file(on_its_file, []))
    return [*{each.id: each for each in ordered}.values()]


def with_few_documents(entries: Sequence[Entry]) -> list[Entry]:
    documents = [e for e in entries if e.source_kind == sources.DOCUMENT and not e.is_decision]
    left_out = {each.id for each in documents[_FEW_DOCUMENTS:]}
    return [each for each in entries if each.id not in left_out]
