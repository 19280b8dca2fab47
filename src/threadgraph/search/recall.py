"""`recall`: what is known about a question, ready for a prompt and within a budget."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from threadgraph.code import staleness
from threadgraph.domain import limits, recall_format, sources, standing, times, topics
from threadgraph.domain.answers import Hit, Recall, RecallItem
from threadgraph.domain.facts import FactSummary
from threadgraph.domain.nodes import Entry
from threadgraph.domain.text import extracts, terms
from threadgraph.domain.topics import entry_key
from threadgraph.enrich import packing
from threadgraph.errors import InputError
from threadgraph.facts import beliefs, loading, remembering
from threadgraph.facts.beliefs import Belief
from threadgraph.search import excerpts, hits, searching
from threadgraph.search.budget import Candidate, within_budget
from threadgraph.search.filters import Filters
from threadgraph.search.hits import Ranked
from threadgraph.search.searching import Searcher
from threadgraph.storage.falkordb import fact_queries, journal_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.storage.git import Repository

_ENTRIES = 20
_BEST_ENTRIES = 3
_FACT_CANDIDATES = 200
_MOST_TERMS = 64
_TITLE_LENGTH = 90
_PASSAGE_LENGTHS = (600, 400, 250, 150)
_LESSON_LENGTHS = (1200, 600, 300, 150)
_LEAST_LESSON_SIMILARITY = 0.35
_FAR_BEHIND = 0.4
_GIVEN_BOOST = 1.5
_DECISION_BOOST = 1.15
_STATED_IN_PASSAGE = 0.3


class _Passage(NamedTuple):
    entry: Entry
    text: str
    line: int | None
    fact_ids: list[str]
    """The facts that it, or its entry's title, states."""


def recall(
    graph: Graph, searcher: Searcher, code: Repository | None, head: Head, query: str, budget: int
) -> Recall:
    limits.check_count("budget", budget)
    if not query.strip():
        raise InputError("The query is blank. Say what to recall.")
    request = searching.Request(
        query=query, mode="hybrid", filters=Filters(), limit=_ENTRIES, wants_vector=True
    )
    ranked = searcher.rank(head, request)
    passages = _passages(graph, hits.best_hits(graph, ranked, _ENTRIES, explain=False))
    wanted = _terms_with_aliases(graph, query)
    fact_ids = fact_queries.candidates(graph, wanted, _FACT_CANDIDATES)
    stated = [fact_id for passage in passages for fact_id in passage.fact_ids]
    believed = {each.fact.id: each for each in loading.beliefs_by_id(graph, fact_ids + stated)}
    facts = _relevant(wanted, beliefs.current(believed.values()), passages[:_BEST_ENTRIES])
    marks = staleness.marks(code, [passage.entry for passage in passages])
    found = {
        "fact": _stated(graph, code, facts, believed),
        "lesson": _lessons(graph, wanted, ranked),
        "entry": [
            _quoted(each, wanted, _retirements(each, believed) + marks.get(each.entry.entry_id, []))
            for each in passages
        ],
    }
    chosen = within_budget(found, budget)
    text = recall_format.render(chosen)
    return Recall(text=text, tokens=recall_format.count_tokens(text), items=chosen)


def _terms_with_aliases(graph: Graph, query: str) -> list[str]:
    wanted = terms.query_terms(query)[:_MOST_TERMS]
    for alias, main in loading.overrides(graph).aliases():
        if set(terms.query_terms(alias)) <= set(wanted):
            wanted += terms.query_terms(main.label)
    return list(dict.fromkeys(wanted))


def _passages(graph: Graph, found: list[Hit]) -> list[_Passage]:
    """Decisions score a little higher. What has been replaced is not current, and is left out."""
    live, scores = [], []
    for hit in found:
        if hit.entry and hit.entry.standing != standing.SUPERSEDED:
            text = _own_words(hit.entry.body, hit.passage)
            if text or not hit.passage:
                live.append(_Passage(hit.entry, text, hit.line, []))
                scores.append(hit.score * (_DECISION_BOOST if _is_decision(hit.entry) else 1))
    passages = {live[at].entry.entry_id: live[at] for at in _best(scores)}
    keys = [entry_key(topics.topic_key(p.entry.thread_topic), key) for key, p in passages.items()]
    for entry_id, fact_id, quote in fact_queries.stated_in(graph, keys):
        passage = passages[entry_id]
        if quote in passage.text or quote in passage.entry.title:
            passage.fact_ids.append(fact_id)
    return list(passages.values())


def _is_decision(entry: Entry) -> bool:
    return entry.is_decision


def _own_words(body: str, passage: str) -> str:
    """A passage can end inside a pasted recall, so its lines are held against the whole body."""
    own = recall_format.without_recalled(body)
    if own == body:
        return passage
    lines = (line for line in passage.splitlines() if line.strip() in own)
    headings = recall_format.HEADINGS.values()
    return "\n".join(line for line in lines if line.strip("> ") not in headings).strip()


def _relevant(
    wanted: list[str], facts: list[FactSummary], best: list[_Passage]
) -> list[FactSummary]:
    """Those about what the query names, and what the best passages decide."""
    stated = {key: _is_decision(passage.entry) for passage in best for key in passage.fact_ids}

    def score(fact: FactSummary, overlap: float) -> float:
        # A word in the predicate alone, such as "uses", says nothing of what a fact is about.
        named = max(_share_of(name, wanted) for name in (fact.subject, fact.object))
        is_backed = fact.id in stated and (stated[fact.id] or named > 0)
        relevance = overlap * math.sqrt(named) + _STATED_IN_PASSAGE * is_backed
        return (
            relevance * (1 + 0.2 * math.log(fact.weight)) * (_GIVEN_BOOST if fact.is_given else 1)
        )

    facts = sorted(facts, key=lambda fact: -fact.last_at)
    overlaps = _overlaps(wanted, [fact.text for fact in facts])
    return [facts[at] for at in _best(list(map(score, facts, overlaps)))]


def _stated(
    graph: Graph, code: Repository | None, facts: list[FactSummary], believed: dict[str, Belief]
) -> list[Candidate]:
    """A fact is marked if both its first and its last source are from an unmerged branch."""
    ends = [
        [source.removeprefix("entry:") for source in (fact.first_source, fact.last_source)]
        for fact in facts
    ]
    unmerged = staleness.branch_marks(graph, code, {source for pair in ends for source in pair})
    found = []
    for fact, (first, last) in zip(facts, ends, strict=True):
        text, marks = " ".join(fact.text.split()), unmerged.get(last, []) * (first in unmerged)
        if (doubt := believed[fact.id].standing) != standing.CURRENT:
            marks = [*marks, f"its source is {doubt}"]
        item = RecallItem(id=fact.id, kind="fact", text=text, date=fact.last_date, marks=marks)
        found.append(Candidate(item, text))
    return found


def _lessons(graph: Graph, wanted: list[str], ranked: Ranked) -> list[Candidate]:
    stored = journal_queries.lessons(graph, ranked.model)
    lessons = [remembering.as_result(each.record) for each in stored]
    scores = _overlaps(wanted, [" ".join([each.text, each.task, *each.tags]) for each in lessons])
    for at, lesson_row in enumerate(stored):
        if lesson_row.vectors and ranked.vector is not None:
            vector = packing.unpack(lesson_row.vectors)[0].astype(np.float32)
            lengths = np.linalg.norm(vector) * np.linalg.norm(ranked.vector)
            cosine = float(vector @ ranked.vector / lengths)
            scores[at] += cosine if cosine >= _LEAST_LESSON_SIMILARITY else 0
    found = []
    for lesson in (lessons[at] for at in _best(scores)[:_FACT_CANDIDATES]):
        text, *shorter = (extracts.shorten(lesson.text, length) for length in _LESSON_LENGTHS)
        marks = ["from a failure"] if lesson.success is False else []
        date = times.in_utc(lesson.timestamp)[:10]
        item = RecallItem(id=lesson.id, kind="lesson", text=text, date=date, marks=marks)
        found.append(Candidate(item, text, shorter))
    return found


def _quoted(passage: _Passage, wanted: list[str], marks: list[str]) -> Candidate:
    entry, sentences = passage.entry, excerpts.sentences_of(passage.text)
    title = extracts.shorten(entry.title, _TITLE_LENGTH)
    kind = entry.entry_type
    if kind.lower() != "note" and not title.lower().startswith(kind.lower()):
        title = f"{kind}: {title}" if title else kind
    source = sources.location(entry.source_kind, entry.source_ref, passage.line)
    heading = " ".join(f"{title} ({entry.agent} in {source or entry.thread_topic})".split())
    if entry.standing not in (standing.CURRENT, standing.UNMERGED):
        marks = [entry.standing_note, *marks]
    cuts = [excerpts.excerpt(sentences, wanted, length) for length in _PASSAGE_LENGTHS]
    text, *shorter = (f"{heading}\n  {cut}" if cut else heading for cut in cuts)
    date = times.in_utc(entry.timestamp)[:10]
    item = RecallItem(id=entry.entry_id, kind="entry", text=text, date=date, marks=marks)
    # A short body such as "Done." says little without its title.
    return Candidate(item, cuts[0] if len(cuts[0].split()) > 2 else f"{title} {cuts[0]}", shorter)


def _retirements(passage: _Passage, believed: dict[str, Belief]) -> list[str]:
    statuses = {believed[key].status for key in passage.fact_ids if key in believed}
    statuses -= {passage.entry.standing}
    return [f"states a {status} fact" for status in sorted(statuses - {beliefs.CURRENT})]


def _share_of(name: str, wanted: list[str]) -> float:
    """How much of a name the query has."""
    own = terms.query_terms(name)
    return len(set(own).intersection(wanted)) / max(len(own), 1)


def _overlaps(wanted: list[str], texts: list[str]) -> list[float]:
    """The share of the query that each text has, where a word that many have counts for less."""
    shared = [sorted(set(wanted).intersection(terms.terms(text))) for text in texts]
    having = Counter(term for each in shared for term in each)
    idf = {term: math.log(2 + len(texts) / count) for term, count in having.items()}
    total = sum(idf.values()) or 1
    return [sum(idf[term] for term in each) / total for each in shared]


def _best(scores: list[float]) -> list[int]:
    least = max(_FAR_BEHIND * max(scores, default=0), 1e-9)
    return sorted(
        (at for at, score in enumerate(scores) if score >= least), key=lambda at: -scores[at]
    )
