"""Which entries `recall` quotes, and which of their words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from threadgraph.code import staleness
from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.facts import beliefs
from threadgraph.facts.beliefs import Belief
from threadgraph.git.repository import Repository
from threadgraph.results import recall_format
from threadgraph.results.answers import RecallItem
from threadgraph.results.nodes import Entry
from threadgraph.search import hits
from threadgraph.search.budget import RecallCandidate
from threadgraph.search.hits import Found, Ranked, key_of
from threadgraph.storage.falkordb import fact_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import extracts
from threadgraph.text.excerpts import Excerpt
from threadgraph.values import times

_ENTRIES = 20
_TITLE_LENGTH = 90
_LENGTHS = (600, 400, 250, 150)
_WHOLE = 3
"""This many entries are quoted at full length. The rest are shorter, so that more fit."""
# A score is the logarithm of a chance, so this is about a hundredth as likely as the best.
_FAR_BEHIND = 4.5
_DECISION_GAIN = 1.0
_LONGEST_CONVERSATION = 60
_CONCLUSIONS = 2


class Passage(NamedTuple):
    entry: Entry
    excerpt: Excerpt
    fact_ids: list[str]
    """The facts that it, or its entry's title, states."""
    marks: Sequence[str] = ()

    @property
    def text(self) -> str:
        return self.excerpt.passage


def best(graph: Graph, ranked: Ranked) -> list[Passage]:
    """The passages to quote. Decisions score a little higher, and replaced entries are left out."""
    scored = [
        (found.score + (_DECISION_GAIN if passage.entry.is_decision else 0), passage)
        for found in hits.best_rows(graph, ranked, _ENTRIES)
        if (passage := _passage(ranked, found))
    ]
    scored.sort(key=lambda pair: -pair[0])
    kept = [passage for score, passage in scored if score >= scored[0][0] - _FAR_BEHIND]
    passages: dict[str, Passage] = {}
    for each in _with_conclusions(graph, ranked, kept):
        passages.setdefault(each.entry.entry_id, each)
    keys = [key_of(each.entry) for each in passages.values()]
    for entry_id, fact_id, quote in fact_queries.stated_in(graph, keys):
        passage = passages[entry_id]
        if quote in passage.text or quote in passage.entry.title:
            passage.fact_ids.append(fact_id)
    return list(passages.values())


def candidates(
    code: Repository | None, ranked: Ranked, passages: list[Passage], believed: dict[str, Belief]
) -> list[RecallCandidate]:
    marks = staleness.marks(code, [passage.entry for passage in passages])
    found = []
    for at, each in enumerate(passages):
        own = [*each.marks, *_retirements(each, believed), *marks.get(each.entry.entry_id, [])]
        found.append(_quoted(each, ranked, own, _LENGTHS if at < _WHOLE else _LENGTHS[1:]))
    return found


def _passage(ranked: Ranked, found: Found) -> Passage | None:
    entry = found.node
    if not isinstance(entry, Entry) or entry.standing == standing.SUPERSEDED:
        return None
    own = recall_format.without_recalled(entry.body)
    marks = [ranked.notes[found.row]] if found.row in ranked.notes else []
    if own == entry.body:
        return Passage(entry, ranked.excerpt(found.row, entry), [], marks)
    headings = recall_format.HEADINGS.values()
    own = "\n".join(line for line in own.splitlines() if line.strip("> ") not in headings)
    excerpt = Excerpt(entry.title, own, ranked.wanted)
    return Passage(entry, excerpt, [], marks) if own.strip() else None


def _with_conclusions(graph: Graph, ranked: Ranked, passages: list[Passage]) -> list[Passage]:
    """Add how the best conversations ended. A question best matches a start, which may be wrong."""
    found: list[Passage] = []
    threads: set[str] = set()
    for passage in passages:
        found.append(passage)
        if len(threads) < _CONCLUSIONS and passage.entry.thread_topic not in threads:
            threads.add(passage.entry.thread_topic)
            found += _conclusion(graph, ranked, passage.entry)
    return found


def _conclusion(graph: Graph, ranked: Ranked, entry: Entry) -> list[Passage]:
    """The best match in the last third of its thread, if that is one talk of several writers."""
    corpus, row = ranked.corpus, ranked.corpus.row(key_of(entry))
    if row is None or entry.source_kind in (sources.DOCUMENT, sources.COMMIT):
        return []
    rows = np.flatnonzero(corpus.thread_of[: corpus.size] == corpus.thread_of[row])
    ending = rows[len(rows) * 2 // 3 :]
    is_a_talk = 3 < len(rows) <= _LONGEST_CONVERSATION and len({*corpus["agent"][rows]}) > 1
    if not is_a_talk or row in ending or np.ptp(corpus["instant"][rows]) > times.DAY:
        return []
    matches = np.zeros(corpus.rows, bool)
    matches[ending] = ranked.matches[ending]
    direct = {name: each for name, each in ranked.signals.items() if name in ("words", "meaning")}
    found = hits.best_rows(graph, replace(ranked, matches=matches, signals=direct), 1)
    passages = (_passage(ranked, each) for each in found)
    return [each._replace(marks=["later in that thread", *each.marks]) for each in passages if each]


def _quoted(
    passage: Passage, ranked: Ranked, marks: list[str], lengths: Sequence[int]
) -> RecallCandidate:
    entry = passage.entry
    title, kind = extracts.shorten(entry.title, _TITLE_LENGTH), entry.entry_type
    if kind.lower() != "note" and not title.lower().startswith(kind.lower()):
        title = f"{kind}: {title}" if title else kind
    section, line = hits.place_of(entry, passage.excerpt, ranked.wanted)
    if section and section not in f"{kind} {entry.title}":
        title = ": ".join(filter(None, [title, extracts.shorten(section, _TITLE_LENGTH)]))
    source = sources.location(entry.source_kind, entry.source_ref, line)
    heading = " ".join(f"{title} ({entry.agent} in {source or entry.thread_topic})".split())
    if entry.standing not in (standing.CURRENT, standing.UNMERGED):
        marks = [entry.standing_note, *marks]
    longest = passage.excerpt.text(lengths[0])
    # The shorter cuts are made only if the budget calls for them.
    cuts = chain([longest], map(passage.excerpt.text, lengths[1:]))
    texts = (heading if cut in title else f"{heading}\n  {cut}" for cut in cuts)
    date = times.in_utc(entry.timestamp)[:10]
    item = RecallItem(id=entry.entry_id, kind="entry", text=next(texts), date=date, marks=marks)
    # A short body such as "Done." says little without its title.
    return RecallCandidate(
        item, longest if len(longest.split()) > 2 else f"{title} {longest}", texts
    )


def _retirements(passage: Passage, believed: dict[str, Belief]) -> list[str]:
    statuses = {believed[key].status for key in passage.fact_ids if key in believed}
    statuses -= {passage.entry.standing}
    return [f"states a {status} fact" for status in sorted(statuses - {beliefs.CURRENT})]
