"""`recall`: what is known about a question, ready for a prompt and within a budget."""

import math
from collections import Counter

import numpy as np

from threadgraph.code import staleness
from threadgraph.decision_rules import standing
from threadgraph.domain import journal
from threadgraph.domain.facts import FactSummary
from threadgraph.enrich import packed_vectors
from threadgraph.errors import InputError
from threadgraph.facts import beliefs, loading
from threadgraph.facts.beliefs import Belief
from threadgraph.git.repository import Repository
from threadgraph.results import recall_format
from threadgraph.results.answers import Recall, RecallItem
from threadgraph.results.nodes import Remembered
from threadgraph.search import absence, confidence, question, quoting, subjects
from threadgraph.search.absence import Absence
from threadgraph.search.budget import RecallCandidate, within_budget
from threadgraph.search.hits import Ranked
from threadgraph.search.quoting import Passage
from threadgraph.search.searching import Request, Searcher
from threadgraph.storage.falkordb import fact_queries, journal_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.text import extracts, terms
from threadgraph.values import limits, times

_EPISODES = 20
_BEST_ENTRIES = 3
_WEAK_ENTRIES = 6
_FACT_CANDIDATES = 200
_MOST_TERMS = 64
_LESSON_LENGTHS = (1200, 600, 300, 150)
_LEAST_LESSON_SIMILARITY = 0.35
_FAR_BEHIND = 0.4
_GIVEN_BOOST = 1.5
_STATED_IN_PASSAGE = 0.3


def recall(
    graph: Graph, searcher: Searcher, code: Repository | None, head: Head, query: str, budget: int
) -> Recall:
    limits.check_count("budget", budget)
    if not query.strip():
        raise InputError("The query is blank. Say what to recall.")
    ranked = searcher.rank(head, Request(query=query, wants_vector=True))
    passages = quoting.best(graph, ranked)
    if not passages and ranked.question.has_more_than_phrases:
        # Quotation marks also come with a pasted title or error message.
        return recall(graph, searcher, code, head, question.unquoted(query), budget)
    wanted = _terms_with_aliases(graph, ranked.question.terms)
    fact_ids = fact_queries.candidates(graph, wanted, _FACT_CANDIDATES)
    stated = [fact_id for passage in passages for fact_id in passage.fact_ids]
    believed = {each.fact.id: each for each in loading.beliefs_by_id(graph, fact_ids + stated)}
    facts = _relevant(wanted, beliefs.current(believed.values()), passages[:_BEST_ENTRIES])
    matches = searcher.episodes.matching(ranked, _EPISODES)
    remembered = [
        e for e in matches if recall_format.without_recalled(e.record.text) == e.record.text
    ]
    lessons, lesson_cosine = _lessons(graph, wanted, ranked)

    # A given fact or an alias may have a word that no entry has.
    in_facts = [set(terms.terms(fact.text)) for fact in facts]
    if facts and len(wanted) > len(ranked.question.terms):
        in_facts.append(set(ranked.question.terms))

    def count(term: str) -> int:
        return searcher.count(term) + sum(term in each for each in in_facts)

    shares = [each.share for each in remembered]
    shares += [len(each & {*wanted}) / len(wanted) for each in in_facts if wanted]
    evidence, unknown = confidence.evidence(ranked, count), confidence.unknown_words(ranked, count)
    evidence = evidence._replace(
        together=max([evidence.together, *shares]), cosine=max(evidence.cosine, lesson_cosine)
    )
    absent = absence.find(graph, ranked, count)
    verdict = confidence.judge(ranked, evidence, absent)
    # A lesson is advice for a task, whatever the task names.
    is_a_task = not (absent.is_the_subject and subjects.is_asked(query))
    if verdict == confidence.NONE and is_a_task and lesson_cosine >= _LEAST_LESSON_SIMILARITY:
        verdict, passages = confidence.WEAK, []
    if verdict == confidence.NONE or not (passages or facts or lessons or remembered):
        return _answer(confidence.NONE, unknown, absent, {}, budget)
    passages = passages[: _WEAK_ENTRIES if verdict == confidence.WEAK else None]
    episodes = [each.record for each in remembered if each.record.kind == journal.EPISODIC]
    found = {
        "fact": _stated(graph, code, facts, believed),
        "lesson": lessons,
        "episode": [as_candidate(each, "episode") for each in episodes],
        "entry": quoting.candidates(code, ranked, passages, believed),
    }
    return _answer(verdict, unknown, absent, found, budget)


def _answer(
    verdict: str,
    unknown: list[str],
    absent: Absence,
    found: dict[str, list[RecallCandidate]],
    budget: int,
) -> Recall:
    opening = confidence.in_words(verdict, unknown, absent)
    cost = recall_format.count_tokens(opening) + 2 if opening else 0
    if cost > (budget / 4 if found else budget):
        opening, cost = "", 0
    chosen = within_budget(found, budget - cost)
    text = "\n\n".join(filter(None, [opening, recall_format.render(chosen)]))
    tokens = recall_format.count_tokens(text)
    return Recall(text=text, tokens=tokens, items=chosen, confidence=verdict, unknown_words=unknown)


def _terms_with_aliases(graph: Graph, asked: list[str]) -> list[str]:
    wanted = asked[:_MOST_TERMS]
    for alias, main in loading.overrides(graph).aliases():
        if set(terms.query_terms(alias)) <= set(wanted):
            wanted += terms.query_terms(main.label)
    return list(dict.fromkeys(wanted))


def _relevant(
    wanted: list[str], facts: list[FactSummary], best: list[Passage]
) -> list[FactSummary]:
    """The facts about what the query names, and those that the best passages decide."""
    stated = {key: passage.entry.is_decision for passage in best for key in passage.fact_ids}

    def score(fact: FactSummary, overlap: float) -> float:
        # A word in the predicate alone, such as "uses", says nothing of what a fact is about.
        named = max(_share_of(name, wanted) for name in (fact.subject, fact.object))
        is_backed = fact.id in stated and (stated[fact.id] or named > 0)
        # Nor does one word of a longer name, when the query has others.
        shared = len(set(wanted).intersection(terms.terms(fact.text)))
        is_about = named == 1 or shared >= min(len(wanted), 2)
        relevance = overlap * math.sqrt(named) if is_about else 0
        relevance += _STATED_IN_PASSAGE if is_backed else 0
        boost = _GIVEN_BOOST if fact.is_given else 1
        return relevance * (1 + 0.2 * math.log(fact.weight)) * boost

    facts = sorted(facts, key=lambda fact: -fact.last_at)
    overlaps = _overlaps(wanted, [fact.text for fact in facts])
    return [facts[at] for at in _best(list(map(score, facts, overlaps)))]


def _stated(
    graph: Graph, code: Repository | None, facts: list[FactSummary], believed: dict[str, Belief]
) -> list[RecallCandidate]:
    """A fact is marked if both its first and its last source are from an unmerged branch."""
    ends = [
        [source.removeprefix("entry:") for source in (fact.first_source, fact.last_source)]
        for fact in facts
    ]
    unmerged = staleness.branch_marks(graph, code, {source for pair in ends for source in pair})
    found = []
    for fact, (first, last) in zip(facts, ends, strict=True):
        text = " ".join(fact.text.split())
        marks = unmerged.get(last, []) if first in unmerged else []
        if (doubt := believed[fact.id].standing) != standing.CURRENT:
            marks = [*marks, f"its source is {doubt}"]
        item = RecallItem(id=fact.id, kind="fact", text=text, date=fact.last_date, marks=marks)
        found.append(RecallCandidate(item, text))
    return found


def _lessons(
    graph: Graph, wanted: list[str], ranked: Ranked
) -> tuple[list[RecallCandidate], float]:
    """Returns the best lessons, and the cosine of the nearest."""
    found = lessons_with_cosines(graph, ranked)
    texts = [" ".join([each.text, each.task, *each.tags]) for each, _ in found]
    cosines = [cosine or 0 for _, cosine in found]
    scores = [
        overlap + (cosine if cosine >= _LEAST_LESSON_SIMILARITY else 0)
        for overlap, cosine in zip(_overlaps(wanted, texts), cosines, strict=True)
    ]
    best = (found[at][0] for at in _best(scores)[:_FACT_CANDIDATES])
    return [as_candidate(each, "lesson") for each in best], max([0, *cosines])


def lessons_with_cosines(graph: Graph, ranked: Ranked) -> list[tuple[Remembered, float | None]]:
    stored = journal_queries.lessons(graph, ranked.model)
    return [(journal_queries.as_result(e.record), _cosine(e.vectors, ranked)) for e in stored]


def _cosine(vectors: str | None, ranked: Ranked) -> float | None:
    if not vectors or ranked.vector is None:
        return None
    vector = packed_vectors.unpack(vectors)[0].astype(np.float32)
    return float(vector @ ranked.vector / np.linalg.norm(vector) / np.linalg.norm(ranked.vector))


def as_candidate(record: Remembered, kind: str) -> RecallCandidate:
    text, *shorter = (extracts.shorten(record.text, length) for length in _LESSON_LENGTHS)
    marks = ["from a failure"] if record.success is False else []
    date = times.in_utc(record.timestamp)[:10]
    item = RecallItem(id=record.id, kind=kind, text=text, date=date, marks=marks)
    return RecallCandidate(item, text, shorter)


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
    kept = (at for at, score in enumerate(scores) if score >= least)
    return sorted(kept, key=lambda at: -scores[at])
