"""`recall`: what is known about a question, ready for a prompt and within a budget."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from threadgraph.enrich import packing
from threadgraph.knowledge import recall_format, remembering
from threadgraph.model import beliefs, limits, times, topics
from threadgraph.model.answers import Hit, Recall, RecallItem
from threadgraph.model.nodes import Entry
from threadgraph.search import hits, searching
from threadgraph.search.filters import Filters
from threadgraph.search.hits import Ranked
from threadgraph.store import knowledge
from threadgraph.store.changes import entry_key
from threadgraph.store.graph import Head
from threadgraph.text import extracts, terms
from threadgraph.workspace import Workspace

_ENTRIES = 20
_FACT_CANDIDATES = 200
_LESSON_LENGTH = 1200
_LEAST_LESSON_CLOSENESS = 0.35
_FAR_BEHIND = 0.4
_SHORTEST_CUT = 80
# Each kind first gets its share of the budget. What is left then goes to them in this order.
_SHARES = {"fact": 0.3, "lesson": 0.25, "entry": 0.45}

Marker = Callable[[Sequence[Entry]], dict[str, list[str]]]
"""Gives warnings about entries, by entry id."""


def recall(workspace: Workspace, head: Head, query: str, *, budget: int, marker: Marker) -> Recall:
    limits.check_count("budget", budget)
    request = searching.Request(query=query, mode="hybrid", filters=Filters(), limit=_ENTRIES)
    _, ranked = searching.rank(workspace, head, request)
    found = [
        hit for hit in hits.best_hits(workspace.graph, ranked, _ENTRIES, explain=False) if hit.entry
    ]
    found = [hit for hit in found if hit.score >= _FAR_BEHIND * found[0].score]
    items = {
        "fact": _facts(workspace, query, found),
        "lesson": _lessons(workspace, query, ranked),
        "entry": _passages(found, marker),
    }
    chosen = within_budget(items, budget)
    text = recall_format.render(chosen)
    return Recall(text=text, tokens=recall_format.count_tokens(text), items=chosen)


def within_budget(items: dict[str, list[RecallItem]], budget: int) -> list[RecallItem]:
    """The best of each kind, in order, without repeats."""
    chosen: list[RecallItem] = []
    said: list[tuple[str, frozenset[str]]] = []
    spent = dict.fromkeys(items, 0)
    for is_last_round in (False, True):
        for kind, candidates in items.items():
            for item in candidates:
                words = frozenset(terms.terms(item.text.partition(" — ")[2] or item.text))
                if any(_repeats(kind, words, *earlier) for earlier in said):
                    continue
                room = budget - sum(spent.values())
                room = (
                    room if is_last_round else min(room, int(budget * _SHARES[kind]) - spent[kind])
                )
                heading = (
                    0
                    if spent[kind]
                    else recall_format.count_tokens(recall_format.HEADINGS[kind]) + 2
                )
                fitted = _fitted(item, room - heading, may_cut=is_last_round and kind != "fact")
                if fitted is None:
                    break
                chosen.append(fitted)
                said.append((kind, words))
                spent[kind] += heading + _cost(fitted)
    return sorted(chosen, key=lambda item: list(items).index(item.kind))


def _cost(item: RecallItem) -> int:
    return recall_format.count_tokens(recall_format.line_of(item)) + 1


def _fitted(item: RecallItem, room: int, *, may_cut: bool) -> RecallItem | None:
    while _cost(item) > room:
        if not may_cut or len(item.text) <= _SHORTEST_CUT:
            return None
        item = item.model_copy(
            update={"text": extracts.shorten(item.text, len(item.text) * 4 // 5)}
        )
    return item


def _repeats(kind: str, words: frozenset[str], earlier_kind: str, earlier: frozenset[str]) -> bool:
    if kind == earlier_kind == "fact":
        return words == earlier
    return len(words & earlier) >= 0.9 * len(words | earlier)


def _facts(workspace: Workspace, query: str, found: list[Hit]) -> list[RecallItem]:
    """Those that share the query's rarer words, and those that the best entries state."""
    graph, wanted = workspace.graph, terms.query_terms(query)[:64]
    best = [hit.entry for hit in found[:3] if hit.entry]
    keys = [entry_key(topics.topic_key(entry.thread_topic), entry.entry_id) for entry in best]
    fact_ids = graph.value(
        "knowledge/fact_candidates", terms=wanted, entries=keys, most=_FACT_CANDIDATES
    )
    current = [b for b in knowledge.beliefs_by_id(graph, fact_ids) if b.status == beliefs.CURRENT]
    texts = [f"{b.fact.subject} {b.fact.predicate} {b.fact.object}" for b in current]
    passages = " ".join(" ".join(hit.passage.split()) for hit in found[:3])
    scores = [
        overlap + 0.3 * (" ".join(belief.fact.sources[-1][1].split()) in passages)
        for belief, overlap in zip(current, _overlaps(wanted, texts), strict=True)
    ]
    scores = [
        score * (1 + 0.2 * math.log(b.weight)) for b, score in zip(current, scores, strict=True)
    ]
    return [
        RecallItem(
            id=current[at].fact.id,
            kind="fact",
            text=" ".join(texts[at].split()),
            date=times.to_text(current[at].fact.sources[-1][2])[:10],
        )
        for at in _best(scores)
    ]


def _lessons(workspace: Workspace, query: str, ranked: Ranked) -> list[RecallItem]:
    rows = workspace.graph.value("knowledge/lessons", model=ranked.model)
    lessons = [
        remembering.as_result(each) for each in knowledge.parse_lines([line for line, _ in rows])
    ]
    texts = [" ".join([lesson.text, lesson.task, *lesson.tags]) for lesson in lessons]
    scores = _overlaps(terms.query_terms(query), texts)
    for at, (_, packed) in enumerate(rows):
        if packed and ranked.vector is not None:
            vector = packing.unpack(packed)[0].astype(np.float32)
            cosine = float(
                vector @ ranked.vector / np.linalg.norm(vector) / np.linalg.norm(ranked.vector)
            )
            scores[at] += cosine if cosine >= _LEAST_LESSON_CLOSENESS else 0
    return [
        RecallItem(
            id=lessons[at].id,
            kind="lesson",
            text=extracts.shorten(lessons[at].text, _LESSON_LENGTH),
            date=lessons[at].timestamp[:10],
            marks=["from a failure"] * (lessons[at].success is False),
        )
        for at in _best(scores)
    ]


def _passages(found: list[Hit], marker: Marker) -> list[RecallItem]:
    """Decisions are worth a little more. What has been replaced is not current, and is left out."""

    def worth(hit: Hit) -> float:
        return hit.score * (1.15 if hit.entry and hit.entry.entry_type.lower() == "decision" else 1)

    standing = [
        (h.entry, h.passage)
        for h in sorted(found, key=worth, reverse=True)
        if h.entry and not h.entry.superseded_by
    ]
    marks = marker([entry for entry, _ in standing])
    return [
        RecallItem(
            id=entry.entry_id,
            kind="entry",
            text=" ".join(
                f"{entry.entry_type} by {entry.agent} in {entry.thread_topic} — "
                f"{extracts.shorten(entry.title, 150)}{': ' if entry.title else ''}{text}".split()
            ),
            date=entry.timestamp[:10],
            marks=marks.get(entry.entry_id, []),
        )
        for entry, passage in standing
        if (text := recall_format.without_recalled(passage).strip()) or not passage
    ]


def _overlaps(wanted: list[str], texts: list[str]) -> list[float]:
    """The share of the query that each text has, where a word that many have counts for less."""
    shared = [sorted(set(wanted).intersection(terms.terms(text))) for text in texts]
    having = Counter(term for each in shared for term in each)
    worth = {term: math.log(2 + len(texts) / count) for term, count in having.items()}
    return [sum(worth[term] for term in each) / (sum(worth.values()) or 1) for each in shared]


def _best(scores: list[float]) -> list[int]:
    least = max(_FAR_BEHIND * max(scores, default=0), 1e-9)
    return sorted(
        (at for at, score in enumerate(scores) if score >= least), key=lambda at: -scores[at]
    )
