"""Recall for a prompt. Nobody asked for it, so it takes a closer match than `recall` does."""

import re
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from threadgraph.domain import journal, sources
from threadgraph.facts import loading
from threadgraph.git.repository import Repository
from threadgraph.results import recall_format
from threadgraph.results.answers import RecallItem
from threadgraph.results.nodes import Entry, Remembered
from threadgraph.search import confidence, hits, quoting, recall, tried_before
from threadgraph.search.budget import within_budget
from threadgraph.search.filters import Filters
from threadgraph.search.hits import Ranked
from threadgraph.search.quoting import Passage
from threadgraph.search.searching import Request, Searcher
from threadgraph.search.segment import Array
from threadgraph.search.word_match import idf_of
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.text import terms
from threadgraph.values import times

# Chosen on sde-bench's tasks, against unrelated sentences about programming.
_CLOSE = 0.7
_CLOSE_BY_WORDS = 0.33
_BEHIND = 0.25
_MOST_RARE_WORDS = 7
_SAME_SUBJECT = 4
_ALIKE = 0.9
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\w+[_./]\w+")
_MOST_THREADS, _MOST_OF_A_THREAD, _MOST_REMEMBERED = 3, 4, 3


def for_prompt(
    graph: Graph,
    searcher: Searcher,
    code: Repository | None,
    head: Head,
    prompt: str,
    *,
    budget: int,
    outside_topic: str,
) -> list[RecallItem]:
    """Recall for a prompt, newest thread first, so that an amendment precedes what it amended."""
    filters = Filters(outside_topic=outside_topic)
    request = Request(query=prompt, filters=filters, wants_vector=True, is_private=True)
    ranked = searcher.rank(head, request)
    ranked.matches &= ~_repeats(ranked, prompt)
    closeness = _Closeness(ranked, confidence.unknown_words(ranked, searcher.count))
    threads = _close_threads(quoting.best(graph, ranked), closeness)
    # They take turns at the budget.
    passages = [each for turn in zip_longest(*threads) for each in turn if each]
    facts = loading.beliefs_by_id(graph, [key for each in passages for key in each.fact_ids])
    found = {"entry": quoting.candidates(code, ranked, passages, {e.fact.id: e for e in facts})}
    lessons = recall.lessons_with_cosines(graph, ranked)
    matches = searcher.episodes.matching(ranked, _MOST_REMEMBERED)
    episodes = [(each.record, None) for each in matches if each.record.kind == journal.EPISODIC]
    for kind, records in (("lesson", lessons), ("episode", episodes)):
        margins = [(closeness.of_record(each, cosine), each) for each, cosine in records]
        best = sorted(margins, key=lambda pair: -pair[0])[:_MOST_REMEMBERED]
        found[kind] = [recall.as_candidate(each, kind) for margin, each in best if margin >= 0]
    threads.sort(key=lambda thread: -max(map(_instant, thread)))
    order = [e.entry.entry_id for t in threads for e in sorted(t, key=lambda e: -e.entry.index)]
    tried = tried_before.find(graph, ranked, lambda e: closeness.of_text(e, e.body) >= 0)
    chosen = [e for e in within_budget(found, budget) if all(e.id != each.id for each in tried)]
    chosen.sort(key=lambda item: order.index(item.id) if item.id in order else len(order))
    return [*tried, *chosen]


def _repeats(ranked: Ranked, prompt: str) -> Array:
    """Flag earlier copies of this prompt, which would outscore all that answers it."""
    corpus, wanted = ranked.corpus, ranked.question.terms
    shared = np.zeros(corpus.rows)
    for term in wanted:
        shared[corpus.postings(term)[0]] += 1
    is_as_short = corpus["length"] <= len(terms.terms(prompt)) / _ALIKE
    is_a_prompt = corpus.where("role", "user".__eq__)
    return (shared >= _ALIKE * len(wanted)) & is_as_short & is_a_prompt


class _Closeness:
    def __init__(self, ranked: Ranked, unknown: Sequence[str]) -> None:
        self.ranked, question = ranked, ranked.question
        self._rarest = idf_of(1, max(ranked.corpus.rows, 1))
        self._rarities = {t: min(ranked.idf.get(t, 1) / self._rarest, 1) for t in question.terms}
        self._lacks_a_name = not {*_NAME.findall(question.text)}.isdisjoint(unknown)

    def _margin(self, text: str, cosine: float | None) -> float:
        """Above zero if the text is about the prompt: by meaning, share of words and rare words."""
        own = set(terms.terms(text))
        shared = [rarity for term, rarity in self._rarities.items() if term in own]
        share = sum(shared) / (sum(self._rarities.values()) or 1)
        by_words = 0.4 * share + 0.05 * min(sum(shared), _MOST_RARE_WORDS)
        # "Why Kafka?" is not answered by what was said of another broker.
        if not shared or (self._lacks_a_name and len(shared) < 4):
            return -1
        return by_words - _CLOSE_BY_WORDS if cosine is None else by_words + cosine - _CLOSE

    def of_record(self, record: Remembered, cosine: float | None) -> float:
        return self._margin(f"{record.task} {recall_format.without_recalled(record.text)}", cosine)

    def of_text(self, entry: Entry, text: str) -> float:
        row = self.ranked.corpus.row(hits.key_of(entry))
        cosines = [] if row is None else self.ranked.cosines(row)
        return self._margin(f"{entry.title} {text}", max(cosines, default=None))


def _close_threads(passages: Sequence[Passage], closeness: _Closeness) -> list[list[Passage]]:
    """The close passages by thread, with the rest of their talks and what may amend them."""
    margins = [closeness.of_text(each.entry, _with_its_talk(each, passages)) for each in passages]
    if max(margins, default=-1) < 0:
        return []
    least, scored = max(max(margins) - _BEHIND, 0), list(zip(passages, margins, strict=True))
    close = [each for each, m in scored if m >= (-_BEHIND if each is passages[0] else least)]
    # An amendment speaks of the rule, and seldom of the trouble that the prompt describes.
    said = set(terms.query_terms(" ".join(each.text for each in close)))
    since = _instant(close[0])
    close += [
        each
        for each, margin in scored
        if margin >= -_BEHIND
        and _instant(each) > since
        and len(said.intersection(terms.query_terms(each.text))) >= _SAME_SUBJECT
    ]
    wanted = {key for each in close for key in (each.entry.entry_id, *each.entry.standing_by)}
    talks = {e.entry.thread_topic for e in close if e.entry.source_kind == sources.CONVERSATION}
    threads: dict[str, list[Passage]] = {}
    for each in passages:
        entry = each.entry
        if entry.entry_id in wanted or entry.thread_topic in talks:
            # Commits share a thread and nothing else.
            key = entry.entry_id if entry.source_kind == sources.COMMIT else entry.thread_topic
            threads.setdefault(key, []).append(each)
    return [each[:_MOST_OF_A_THREAD] for each in threads.values()][:_MOST_THREADS]


def _with_its_talk(passage: Passage, passages: Sequence[Passage]) -> str:
    """A talk spreads its subject over several turns, so the best turn counts with the others."""
    entry = passage.entry
    if passage is not passages[0] or entry.source_kind != sources.CONVERSATION:
        return passage.text
    same = [each.text for each in passages if each.entry.thread_topic == entry.thread_topic]
    return " ".join(same[:_MOST_OF_A_THREAD])


def _instant(passage: Passage) -> int:
    return times.parse(passage.entry.timestamp) or 0
