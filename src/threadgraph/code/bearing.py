"""The entries that bear on some lines or a definition: its commits, and what lies behind them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadgraph.code import anchors, targets
from threadgraph.code.targets import Place
from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.git import blame, log
from threadgraph.history import excerpts, weighing
from threadgraph.history.lineage import Lineage, Step
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb import code_queries, source_queries, standings, thread_queries
from threadgraph.storage.falkordb.code_queries import Citation
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.symbols import definitions, names
from threadgraph.values import times

_NEARBY_LINES = 3
_ENOUGH = 5


class Written(NamedTuple):
    """What people and agents wrote, by entry key."""

    on_the_place: dict[str, Entry]
    on_its_file: dict[str, Entry]


class Commits(NamedTuple):
    keys: list[str]
    """The most telling first."""
    nearby: list[str]
    """The hashes of those that changed only other lines of the same definition."""


def commits(graph: Graph, lineage: Lineage, place: Place, steps: Sequence[Step]) -> Commits:
    ignored, seen = {*blame.ignored(lineage.repository)}, set[str]()

    def weighed(steps: Sequence[Step]) -> tuple[list[str], list[str]]:
        new = [each for each in steps if each.commit not in seen]
        seen.update(hashes := [each.commit for each in new])
        judged = standings.not_current(graph, hashes).values()
        dead = {each.entry_id for each in judged if each.standing in standing.DEAD}
        return weighing.ranked(new, log.named(lineage.repository, hashes), ignored, dead)

    def beside(first: int, last: int, name: str = "") -> list[str]:
        wider = excerpts.of_lines(place.excerpt.path, place.file, first, last, name)
        found = lineage.trace(place.commit, wider, len(seen) + 2 * _ENOUGH)
        telling = weighed(found)[0]
        return [each.commit for each in found if each.commit in telling]

    meant, mechanical = weighed(steps)
    close, far = list[str](), list[str]()
    # A line's reason often lies next to it, as with a guard that was tried and taken out again.
    if steps and not place.excerpt.name and (around := place.excerpt.definition(place.file)):
        first, last = place.excerpt.first - _NEARBY_LINES, place.excerpt.last + _NEARBY_LINES
        close = beside(max(first, around.first), min(last, around.last))[: _ENOUGH - 1]
        room = _ENOUGH - len([*meant, *close, *mechanical])
        if room > 0 and around.kind in definitions.CALLABLE:
            far = beside(around.first, around.last, around.full_name)[:room]
    ordered = [*meant, *close, *mechanical, *far] if meant else [*mechanical, *close, *far]
    located = source_queries.local_entries(graph, ordered)
    return Commits([located[each].key for each in ordered if each in located], [*close, *far])


def names_of(place: Place, steps: Sequence[Step]) -> set[str]:
    """Every name that the definition has had, or the name of the one around the lines."""
    had = {e.name for step in steps for e in (step.before, step.after) if e and e.name}
    around = place.excerpt.definition(place.file)
    return {name.rpartition(".")[2] for name in had} | ({around.name} if around else set())


def written(
    graph: Graph, lineage: Lineage, place: Place, steps: Sequence[Step], citing: Sequence[Citation]
) -> Written:
    """`citing` are the entries that cite its file. Those about another part of it are left out."""
    around = place.excerpt.definition(place.file)
    own = names_of(place, steps)
    others = {each.name for each in definitions.in_file(place.excerpt.path, place.file)} - own
    if around:
        others -= {*around.full_name.split(".")}
    spellings = {e.key: e.paths for e in citing if e.source_kind != sources.COMMIT}
    naming = code_queries.entries_with(graph, sorted(own))
    found, is_unique = Written({}, {}), None
    for key, entry in thread_queries.entries(graph, [*{*spellings, *naming}]).items():
        text = f"{entry.title}\n{entry.body}"
        named = {name.rpartition(".")[2] for name in names.in_prose(text)}
        spans = [span for path in spellings.get(key, ()) for span in anchors.spans(text, path)]
        if named & own and key not in spellings and around and is_unique is None:
            is_unique = len(targets.living(graph, lineage, around.name)) <= 1
        is_meant = (
            key in spellings
            or is_unique
            or bool(around and "." in around.full_name and around.full_name in text)
        )
        # Documents name a well-known function everywhere, and seldom for one of its lines.
        is_telling = (
            _is_the_teams(entry) or entry.source_kind != sources.DOCUMENT or place.excerpt.name
        )
        if (named & own and is_meant and is_telling) or any(
            _cites(lineage, place, steps, entry, e) for e in spans
        ):
            found.on_the_place[key] = entry
        elif key in spellings and not (spans or named & others) and _is_the_teams(entry):
            found.on_its_file[key] = entry
    return found


def _is_the_teams(entry: Entry) -> bool:
    """Of the sources that cite a whole file, only a decision bears on each of its lines."""
    return entry.is_decision or not entry.source_kind


def _cites(
    lineage: Lineage, place: Place, steps: Sequence[Step], entry: Entry, span: tuple[int, int]
) -> bool:
    """Whether lines that an entry cites were, when it was written, some of these."""
    versions = [place.excerpt, *(each.before for each in steps if each.before)]
    if re.fullmatch("[0-9a-f]{7,64}", commit := entry.code_commit or ""):
        for path in dict.fromkeys(each.path for each in versions):
            lines = lineage.file(commit, path).split("\n")
            if cited := {*map(anchors.plain, lines[max(span[0] - 1, 0) : span[1]])} - {""}:
                return any(cited & {*map(anchors.plain, e.text.split("\n"))} for e in versions)
    return span[0] <= place.excerpt.last and place.excerpt.first <= span[1]


def behind(
    graph: Graph, commit_keys: Sequence[str], citing: Sequence[Citation]
) -> dict[str, list[str]]:
    """For each commit, its pull request, its issues, what names it, and the turns that made it."""
    found = {key: list[str]() for key in commit_keys}
    pulls = code_queries.pull_requests(graph, commit_keys)
    for commit, key in (
        *pulls.items(),
        *code_queries.linked_to_commits(graph, commit_keys),
        *_turns(graph, citing),
    ):
        found.get(commit, []).append(key)
    return found


def _turns(graph: Graph, citing: Sequence[Citation]) -> Iterator[tuple[str, str]]:
    """A turn that edited the file led to the file's next commit, if that came within a day."""
    made = sorted((e.instant, e.key) for e in citing if e.source_kind == sources.COMMIT)
    edits = [e.key for e in citing if e.source_kind == sources.CONVERSATION]
    for answer, prompt, instant in code_queries.prompts_of(graph, edits) if edits else ():
        at = bisect_left(made, (instant - times.SECOND, ""))
        if at < len(made) and made[at][0] < instant + times.DAY:
            yield from ((made[at][1], prompt), (made[at][1], answer))
