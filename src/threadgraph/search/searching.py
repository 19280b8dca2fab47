"""`search`: one path from a query to its results, for every caller."""

from dataclasses import dataclass

import numpy as np

from threadgraph.enrich import backlog, packing
from threadgraph.enrich.models import Models
from threadgraph.errors import InputError, ModelError, NotFoundError
from threadgraph.model import limits, times, topics
from threadgraph.model.answers import SearchResults
from threadgraph.search import hits, ranking
from threadgraph.search import question as questions
from threadgraph.search.corpus import Corpus
from threadgraph.search.filters import Filters
from threadgraph.search.hits import Ranked
from threadgraph.search.index import Index
from threadgraph.search.question import Question
from threadgraph.search.segment import Array
from threadgraph.store.changes import entry_key
from threadgraph.store.graph import Head
from threadgraph.text import terms
from threadgraph.threads import lookup
from threadgraph.workspace import Workspace

MODES = ("keyword", "semantic", "hybrid")
# A small store's first search waits for its vectors. A larger backlog is left to the background.
_WAIT_FOR_ENTRIES = 200
_WAIT_FOR_TERMS = 20_000
_TOLERATED_GAP = 0.05


@dataclass(frozen=True, kw_only=True)
class Request:
    query: str
    mode: str
    filters: Filters
    limit: int
    similar_to: str | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        limits.check_query(self.query)
        limits.check_count("limit", self.limit)
        self.filters.span()
        if self.mode not in MODES:
            raise InputError(
                f"The mode must be keyword, semantic or hybrid, not {self.mode[:80]!r}."
            )
        if self.similar_to and self.query.strip():
            raise InputError("Give a query or --similar-to, not both.")


def search(workspace: Workspace, head: Head, request: Request) -> SearchResults:
    mode, ranked = rank(workspace, head, request)
    found = hits.best_hits(workspace.graph, ranked, request.limit, explain=request.explain)
    return SearchResults(results=found, total=len(found), mode=mode)


def rank(workspace: Workspace, head: Head, request: Request) -> tuple[str, Ranked]:
    """The mode that could be used, and the scores."""
    if request.filters.thread_topic:
        _warn_of_unknown_topic(workspace, request.filters.thread_topic)
    run = _Run(workspace, head)
    if request.similar_to:
        mode, ranked = "similar", run.similar(request.similar_to)
    elif not request.query.strip():
        mode, ranked = "filter", run.everything(bool(request.filters))
    else:
        mode, ranked = run.by_query(request.query, request.mode)
    corpus, passing = ranked.corpus, request.filters.passing(ranked.corpus)
    if mode != "filter" and len(corpus.supersessions[0]):
        gain = ranking.lift_successors(corpus, ranked.scores(), ranked.matches & passing)
        ranked.signals["supersedes"] = gain
        ranked.matches |= gain > 0
    if request.similar_to:
        ranked.matches[run.row_of(request.similar_to)] = False
    ranked.matches &= passing
    return mode, ranked


class _Run:
    def __init__(self, workspace: Workspace, head: Head) -> None:
        self._workspace = workspace
        self._models = workspace.kept(Models)
        self._corpus: Corpus = workspace.kept(Index).corpus(head)

    def everything(self, is_filtered: bool) -> Ranked:
        """Filters alone give what passes them, newest first."""
        rows = self._corpus.rows
        return Ranked(
            self._corpus, Question("", []), {"filters": np.ones(rows)}, np.full(rows, is_filtered)
        )

    def by_query(self, query: str, mode: str) -> tuple[str, Ranked]:
        question = self._question(query, mode)
        model = vector = None
        if mode != "keyword" and question.terms:
            model, vector = self._embedded(question.text, must=mode == "semantic")
        corpus = self._corpus
        closeness = corpus.closeness(model, vector) if model and vector is not None else None
        words = ranking.WordMatch(corpus, question, ranking.WEIGHTS)
        if mode == "semantic" and closeness is not None:
            signals, matches = _by_meaning(corpus, closeness)
        elif mode == "hybrid" and corpus.size:
            signals, matches = ranking.hybrid(corpus, question, words, closeness, ranking.WEIGHTS)
        else:
            mode, signals, matches = "keyword", {"words": words.scores}, words.scores > 0
        required = [t for phrase in question.phrases for t in terms.terms(phrase) if t[0] != "="]
        if mode != "semantic" and question.is_one_identifier:
            # If the identifier is nowhere as it was typed, its parts may still be.
            required += [
                term for term in question.identifiers if words.having(term)[: corpus.size].any()
            ]
        for term in dict.fromkeys(required):
            matches &= words.having(term)
        return mode, Ranked(corpus, question, signals, matches, words.worth, model, vector)

    def similar(self, entry_id: str) -> Ranked:
        entry = lookup.entry(self._workspace, entry_id)
        model = self._vector_model(must=True)
        corpus, row = self._corpus, self.row_of(entry_id)
        own = corpus.passage_vectors(row, model) if model else None
        if model is None or own is None:
            question = Question("", terms.query_terms(f"{entry.title} {entry.body}")[:300])
            words = ranking.WordMatch(corpus, question, ranking.WEIGHTS)
            matches = (words.scores > 0) & (np.arange(corpus.rows) < corpus.size)
            return Ranked(corpus, question, {"words": words.scores}, matches, words.worth)
        vector = _as_query(own.mean(axis=0, keepdims=True))
        signals, matches = _by_meaning(corpus, corpus.closeness(model, vector))
        return Ranked(corpus, Question("", []), signals, matches, {}, model, vector)

    def row_of(self, entry_id: str) -> int:
        entry = lookup.entry(self._workspace, entry_id)
        row = self._corpus.row(entry_key(topics.topic_key(entry.thread_topic), entry.entry_id))
        if row is None:
            raise InputError(f"The entry {entry_id} arrived during this search. Try again.")
        return row

    def _question(self, query: str, mode: str) -> Question:
        corpus = self._corpus
        if mode != "hybrid" or not corpus.size:
            return questions.plain(query)
        instants = corpus["instant"][: corpus.size]
        first, last = (
            times.to_datetime(int(each)).year for each in (instants.min(), instants.max())
        )
        return questions.in_context(query, corpus.agents, range(first, last + 1), times.now())

    def _embedded(self, text: str, *, must: bool) -> tuple[str | None, Array | None]:
        model, embedder = self._vector_model(must=must), self._models.embedder()
        if model is None or embedder is None:
            return None, None
        try:
            return model, _as_query(embedder.embed([text]))
        except ModelError as error:
            self._workspace.notify(f"Searching by keywords only. {error}")
            return None, None

    def _vector_model(self, *, must: bool) -> str | None:
        """The model whose vectors are to be compared, after filling a gap that would matter."""
        workspace, corpus = self._workspace, self._corpus
        if self._models.fetched_embedder(insist=False) is None:
            return None
        try:
            model = self._models.vector_model()
        except ModelError as error:
            workspace.notify(f"Searching by keywords only. {error}")
            return None
        missing = corpus.size - corpus.embedded(model)
        is_quick = missing <= _WAIT_FOR_ENTRIES and missing * corpus.mean_length <= _WAIT_FOR_TERMS
        matters = missing > _TOLERATED_GAP * corpus.size
        if missing and (must or (matters and is_quick)):
            for problem in backlog.work_off(workspace, backlog.Scope(summarise=False)).problems:
                workspace.notify(problem)
            self._corpus = workspace.kept(Index).corpus(workspace.graph.head())
        elif missing:
            workspace.kept(backlog.Reminder).send()
            if matters:
                workspace.notify(
                    f"{missing:,} of {corpus.size:,} entries are not embedded yet, and are matched "
                    "by their words. `threadgraph build` finishes the work."
                )
        return model


def _as_query(vector: Array) -> Array:
    query: Array = packing.quantise(vector)[0].astype(np.float32)
    return query


def _by_meaning(corpus: Corpus, closeness: Array) -> tuple[ranking.Signals, Array]:
    scores = np.pad(np.nan_to_num(closeness), (0, corpus.rows - corpus.size))
    return {"meaning": scores}, scores > 0


def _warn_of_unknown_topic(workspace: Workspace, topic: str) -> None:
    try:
        lookup.thread(workspace, topic)
    except NotFoundError as error:
        workspace.notify(str(error))
