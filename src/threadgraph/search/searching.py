"""`search`: one path from a query to its results, for every caller."""

from dataclasses import dataclass, replace
from functools import cached_property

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
from threadgraph.search.weights import WEIGHTS
from threadgraph.search.word_match import WordMatch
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
    wants_vector: bool = False
    """Embed the query even if there is no entry to compare it with."""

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
    if not found and mode == "hybrid" and ranked.question.has_more_than_phrases:
        # Quotation marks also come with a pasted title or error message.
        loose = search(workspace, head, replace(request, query=questions.unquoted(request.query)))
        if loose.results:
            workspace.notify("Nothing has the exact phrase. These match without the quotes.")
        return loose
    return SearchResults(results=found, total=len(found), mode=mode)


def rank(workspace: Workspace, head: Head, request: Request) -> tuple[str, Ranked]:
    """The mode that could be used, and the scores."""
    if request.filters.thread_topic:
        _warn_of_unknown_topic(workspace, request.filters.thread_topic)
    run = _Run(workspace, head, request.filters)
    if request.similar_to:
        mode, ranked = "similar", run.similar(request.similar_to)
    elif not request.query.strip():
        mode, ranked = "filter", run.everything()
    else:
        mode, ranked = run.by_query(request)
    ranked.matches &= run.passing
    if mode != "filter" and len(ranked.corpus.supersessions[0]):
        gain = ranking.lift_successors(ranked.corpus, ranked.scores(), ranked.matches)
        ranked.signals["supersedes"] = gain
        ranked.matches |= (gain > 0) & run.passing
    if request.similar_to:
        ranked.matches[run.row_of(request.similar_to)] = False
    return mode, ranked


class _Run:
    def __init__(self, workspace: Workspace, head: Head, filters: Filters) -> None:
        self._workspace, self._filters = workspace, filters
        self._models = workspace.kept(Models)
        self._corpus: Corpus = workspace.kept(Index).corpus(head)

    @cached_property
    def passing(self) -> Array:
        """Only to be read once the vectors are in, as they may bring a newer corpus."""
        return self._filters.passing(self._corpus)

    def everything(self) -> Ranked:
        """Filters alone give what passes them, newest first."""
        rows = self._corpus.rows
        matches = np.full(rows, bool(self._filters))
        return Ranked(self._corpus, Question("", []), {"filters": np.ones(rows)}, matches)

    def by_query(self, request: Request) -> tuple[str, Ranked]:
        query, mode = request.query, request.mode
        if mode == "hybrid" and self._corpus.size:
            question = questions.in_context(query, self._corpus, times.now())
        else:
            question = questions.plain(query)
        model = vector = None
        if mode != "keyword" and question.terms and (self._corpus.size or request.wants_vector):
            model, vector = self._embedded(question.text, must=mode == "semantic")
        corpus = self._corpus
        closeness = corpus.closeness(model, vector) if model and vector is not None else None
        words = WordMatch(corpus, question, WEIGHTS)
        if mode == "semantic" and closeness is not None:
            signals, matches = _by_meaning(corpus, closeness.best)
        elif mode == "hybrid" and corpus.size:
            hybrid = ranking.Hybrid(corpus, question, words, closeness, self.passing, WEIGHTS)
            signals, matches = hybrid.scored()
        else:
            mode, signals, matches = "keyword", {"words": words.scores}, words.scores > 0
        required = questions.phrase_terms(question)
        if mode != "semantic" and not question.is_several_words:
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
            words = WordMatch(corpus, question, WEIGHTS)
            matches = (words.scores > 0) & (np.arange(corpus.rows) < corpus.size)
            return Ranked(corpus, question, {"words": words.scores}, matches, words.worth)
        vector = _as_query(own.mean(axis=0, keepdims=True))
        signals, matches = _by_meaning(corpus, corpus.closeness(model, vector).overall)
        return Ranked(corpus, Question("", []), signals, matches, {}, model, vector)

    def row_of(self, entry_id: str) -> int:
        entry = lookup.entry(self._workspace, entry_id)
        row = self._corpus.row(entry_key(topics.topic_key(entry.thread_topic), entry.entry_id))
        if row is None:
            raise InputError(f"The entry {entry_id} arrived during this search. Try again.")
        return row

    def _embedded(self, text: str, *, must: bool) -> tuple[str | None, Array | None]:
        model, embedder = self._vector_model(must=must), self._models.embedder(hurried=not must)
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
        try:
            if self._models.fetched_embedder(insist=False) is None:
                if must:
                    workspace.notify(f"Searching by keywords only. {self._why_no_embedder()}")
                return None
            model = self._models.vector_model(hurried=not must)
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

    def _why_no_embedder(self) -> str:
        if self._workspace.settings.embeddings_on:
            return "There is no embedding model. `threadgraph build` fetches it, or says why not."
        return "Embeddings are switched off. Unset THREADGRAPH_EMBEDDINGS."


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
