"""`search`: one path from a query to its results, for every caller."""

from dataclasses import dataclass, field, replace

from threadgraph.domain import sources
from threadgraph.enrich.backlog import Enricher
from threadgraph.errors import InputError, ModelError, NotFoundError
from threadgraph.results.answers import SearchResults
from threadgraph.results.nodes import Entry
from threadgraph.search import absence, episodes, hits, lost_names, modes, reranking, subjects
from threadgraph.search import question as questions
from threadgraph.search.corpus import Corpus
from threadgraph.search.filters import Filters
from threadgraph.search.hits import Ranked
from threadgraph.search.index import Index
from threadgraph.search.question import Question
from threadgraph.search.segment import Array
from threadgraph.search.word_match import WordMatch
from threadgraph.storage.falkordb import source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.text import terms
from threadgraph.text.messages import Arg, message
from threadgraph.text.notices import Notify
from threadgraph.threads import lookup
from threadgraph.values import choices, limits, times
from threadgraph.values.times import Moment

# A small store's first search waits for its vectors. A larger backlog is left to the background.
_WAIT_FOR_ENTRIES = 200
_WAIT_FOR_TERMS = 20_000
_ABOUT = 5
_TOLERATED_GAP = 0.05
_NO_MODEL = "There is no embedding model. `threadgraph build` fetches it, or says why not."
_SWITCHED_OFF = "Embeddings are switched off. Unset THREADGRAPH_EMBEDDINGS."


@dataclass(frozen=True, kw_only=True)
class Request:
    query: str
    mode: str = "hybrid"
    filters: Filters = field(default_factory=Filters)
    limit: int = 10
    similar_to: str | None = None
    explain: bool = False
    wants_vector: bool = False
    """Embed the query even if there is no entry to compare it with."""
    is_private: bool = False
    """The query is a person's words to an agent, which no endpoint gets."""

    def __post_init__(self) -> None:
        limits.check_query(self.query)
        limits.check_count("limit", self.limit)
        self.filters.span()
        if self.mode not in choices.SEARCH_MODES:
            raise InputError(
                f"The mode must be keyword, semantic or hybrid, not {self.mode[:80]!r}."
            )
        if self.similar_to and self.query.strip():
            raise InputError(message("Give a query or ", Arg("similar_to"), ", not both."))

    @property
    def needs_vectors(self) -> bool:
        """Whether the search is by meaning alone, so that vectors are worth any wait."""
        return self.mode == "semantic" or bool(self.similar_to)


class Searcher:
    def __init__(self, graph: Graph, index: Index, enricher: Enricher, notify: Notify) -> None:
        self._graph, self._index, self._notify = graph, index, notify
        self._enricher, self._models = enricher, enricher.models
        self.episodes = episodes.Episodes(graph)

    def search(self, head: Head, request: Request) -> SearchResults:
        ranked = self.rank(head, request)
        found = hits.best_hits(self._graph, ranked, request.limit, explain=request.explain)
        lost_names.annotate(self._graph, found, ranked.losses)
        if ranked.mode in ("hybrid", "keyword") and not request.filters.are_for_entries:
            remembered = self.episodes.matching(ranked, request.limit, *request.filters.span())
            found = episodes.among(found, remembered)[: request.limit]
        if not found and ranked.mode == "hybrid" and ranked.question.has_more_than_phrases:
            # Quotation marks also come with a pasted title or error message.
            loose = self.search(head, replace(request, query=questions.unquoted(request.query)))
            if loose.results:
                self._notify("Nothing has the exact phrase. These match without the quotes.")
            return loose
        # For a few words that match nothing, the empty result says it all.
        is_due = ranked.mode in ("hybrid", "keyword") and (
            found or subjects.is_asked(request.query)
        )
        note = absence.find(self._graph, ranked, self.count).in_words if is_due else ""
        return SearchResults(
            results=found, total=len(found), mode=ranked.mode, is_only_near=bool(note), note=note
        )

    def build_index(self) -> None:
        """Bring the index up to date now, so that the next search need not wait for it."""
        self._index.corpus(self._graph.head())

    def count(self, term: str) -> int:
        """How many entries, threads and episodes had a term at the last search."""
        return self._index.latest.count(term) + self.episodes.count(term)

    def about(self, head: Head, name: str, *, until: Moment | None) -> list[Entry]:
        """The entries that have a name, best first."""
        phrase = '"' + name.replace('"', " ") + '"'
        filters = Filters(end_time=until)
        request = Request(query=phrase, mode="keyword", filters=filters, limit=_ABOUT)
        return [hit.entry for hit in self.search(head, request).results if hit.entry]

    def rank(self, head: Head, request: Request) -> Ranked:
        """Score every row. `ranking` has the signals, and `hits` picks the best."""
        if topic := request.filters.thread_topic:
            filters = replace(request.filters, thread_topic=self._topic_meant(topic))
            request = replace(request, filters=filters)
        like = lookup.entry(self._graph, request.similar_to) if request.similar_to else None
        head, model = self._prepare_vectors(head, request)
        corpus = self._index.corpus(head)
        self.episodes.catch_up(head)
        passing = request.filters.passing(corpus)
        if like:
            ranked = modes.like_entry(corpus, like, row := _row_of(corpus, like), model)
        elif request.query.strip() not in ("", "*"):
            question = _question(corpus, request)
            if request.mode != "semantic":
                for typed, meant in questions.respell(question, self.count).items():
                    self._notify(f"Nothing has {typed!r}. Searching for {meant!r}.")
            vector = self._embedded(question.text, request) if model else None
            model = None if vector is None else model
            words = WordMatch(corpus, question)
            ranked = modes.by_query(words, request.mode, passing, model, vector)
            ranked.losses = lost_names.asked_about(self._graph, request.query)
            lost_names.lift(ranked, ranked.losses)
        else:
            has_filters = bool(request.filters or request.query.strip())
            ranked = modes.by_filters(corpus, has_filters=has_filters)
        modes.narrow(ranked, passing)
        if like:
            ranked.matches[row] = False
        elif ranked.mode != "filter":
            reranking.apply(self._graph, ranked, passing)
        return ranked

    def _prepare_vectors(self, head: Head, request: Request) -> tuple[Head, str | None]:
        """The head to search at and the model to compare by, after any embedding that is due."""
        corpus = self._index.corpus(head)
        has_use = request.mode != "keyword" and (corpus.size or request.wants_vector)
        has_use = has_use and (self._models.embeds_here or not request.is_private)
        if not (request.similar_to or (has_use and terms.query_terms(request.query))):
            return head, None
        if (model := self._vector_model(request)) is None:
            return head, None
        missing = corpus.size - corpus.embedded(model)
        if missing and not self._models.embeds_here:
            local = source_queries.counts(self._graph)
            private = sum(e.entries for e in local if e.is_local and e.kind == sources.CONVERSATION)
            missing = max(missing - private, 0)
        is_quick = missing <= _WAIT_FOR_ENTRIES and missing * corpus.mean_length <= _WAIT_FOR_TERMS
        matters = missing > _TOLERATED_GAP * corpus.size
        if missing and (request.needs_vectors or (matters and is_quick)):
            self._enricher.embed_now()
            return self._graph.head(), model
        if missing:
            self._enricher.trigger()
        if matters:
            self._notify(
                f"{missing:,} of {corpus.size:,} entries are not embedded yet, and are matched "
                "by their words. `threadgraph build` finishes the work."
            )
        # With nothing to compare the query with, the model need not load.
        return head, model if missing < corpus.size or request.wants_vector else None

    def _vector_model(self, request: Request) -> str | None:
        try:
            if self._models.fetched_embedder(required=False) is not None:
                return self._models.vector_model(fail_fast=not request.needs_vectors)
            if request.needs_vectors:
                reason = _NO_MODEL if self._models.embeddings_on else _SWITCHED_OFF
                self._notify(f"Searching by keywords only. {reason}")
        except ModelError as error:
            self._notify(f"Searching by keywords only. {error}")
        return None

    def _embedded(self, text: str, request: Request) -> Array | None:
        embedder = self._models.embedder(fail_fast=not request.needs_vectors)
        try:
            return modes.as_query(embedder.embed([text])) if embedder else None
        except ModelError as error:
            self._notify(f"Searching by keywords only. {error}")
            return None

    def _topic_meant(self, typed: str) -> str:
        """The topic that was meant, which may have been given by an old name or by its title."""
        try:
            return lookup.thread(self._graph, typed, unmerged_too=True).topic
        except NotFoundError as error:
            if not (titled := thread_queries.topic_titled(self._graph, typed)):
                self._notify(str(error))
            return titled or typed


def _question(corpus: Corpus, request: Request) -> Question:
    if request.mode == "hybrid" and corpus.size:
        return questions.in_context(request.query, corpus, times.now())
    return questions.plain(request.query)


def _row_of(corpus: Corpus, entry: Entry) -> int:
    row = corpus.row(hits.key_of(entry))
    if row is None:
        raise InputError(f"The entry {entry.entry_id} arrived during this search. Try again.")
    return row
