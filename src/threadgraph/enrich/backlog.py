"""Working off the backlog of entries that lack a summary or vectors. It lives in the graph."""

import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from threadgraph.enrich.models import Models
from threadgraph.errors import ModelError
from threadgraph.storage.falkordb import enrich_queries
from threadgraph.storage.falkordb.enrich_queries import Counts
from threadgraph.storage.sync.store import Store

_BACKGROUND_SHARE = 64
_LONG_BACKLOG, _RELIST_SECONDS = 2000, 20


@dataclass(frozen=True, kw_only=True)
class WorkScope:
    """The part of the backlog to work off. `since` is a revision of the graph."""

    embed: bool = True
    summarise: bool = True
    use_chat: bool = True
    in_background: bool = False
    is_fresh: bool = False
    threads: Collection[str] | None = None
    since: int = 0
    enough: float = math.inf
    """Embedding stops once it has done so many entries."""


@dataclass
class Work:
    summarised: int = 0
    embedded: int = 0
    reused: int = 0
    model: str | None = None
    problems: list[str] = field(default_factory=list)


class Enricher:
    def __init__(self, store: Store, models: Models, trigger: Callable[[], object]) -> None:
        self._store, self._graph, self._layout = store, store.graph, store.layout
        self.models = models
        self.trigger = trigger
        """Call this to have the backlog worked off in the background."""

    def counts(self) -> Counts:
        family, summariser = self.models.family(), self.models.chat_name
        return enrich_queries.counts(
            self._graph, family=family, summariser=summariser, private_too=self.models.embeds_here
        )

    def embed_now(self) -> None:
        """Embed what is waiting, for a read that needs it. A model's failure becomes a warning."""
        for problem in self.work_off(WorkScope(summarise=False)).problems:
            self._store.notify(problem)

    def work_off(self, scope: WorkScope) -> Work:
        """A model's failure is reported, never raised: what it left stays in the backlog."""
        from threadgraph.enrich.summaries import Summariser

        graph, work = self._graph, Work()
        summariser = Summariser(self._store, self.models, use_model=scope.use_chat)
        if scope.summarise:
            keys = self._unsummarised(scope, None)
            summariser.extract_entries(keys)
            work.summarised = len(keys)
        if scope.embed and self.models.embedder():
            self._embed(scope, work)
        if scope.summarise:
            if summariser.model:
                with self._store.locks.task("summaries"):
                    keys = self._unsummarised(scope, summariser.model)
                    summariser.ask_for_entries(keys)
                work.summarised = max(work.summarised, len(keys))
            # Only `build` asks a model about threads. The background would ask after every entry.
            by_model = summariser.model is not None and not scope.in_background
            stale = enrich_queries.stale_threads(
                graph, extracts_too=by_model, since=scope.since, threads=scope.threads
            )
            summariser.threads(stale, by_model=by_model)
        work.problems = list(dict.fromkeys(work.problems + summariser.problems))
        return work

    def _embed(self, scope: WorkScope, work: Work) -> None:
        from threadgraph.enrich import vector_file
        from threadgraph.enrich.embedding import EmbeddingRun

        graph, layout, embedding = self._graph, self._layout, None
        try:
            work.model = model = self.models.vector_model()
            embedder = self.models.embedder()
            assert embedder is not None
            embedding = EmbeddingRun(self._store, embedder, model, is_fresh=scope.is_fresh)
            # The background locks for a few entries at a time, so that `build` can step in.
            keys, listed_at = list[str](), 0.0
            while True:
                with self._store.locks.task("embedding"):
                    # A long backlog's list is kept, as listing takes longer than embedding a share.
                    if len(keys) < _LONG_BACKLOG or time.monotonic() > listed_at + _RELIST_SECONDS:
                        keys, listed_at = self._unembedded(scope, model), time.monotonic()
                    self._store.progress("Embedding", 0, len(keys))
                    before = embedding.embedded + embedding.reused
                    cached = vector_file.cached_vectors(layout, graph.head(), model) if keys else {}
                    share = keys[:_BACKGROUND_SHARE] if scope.in_background and not cached else keys
                    embedding.entries(share, cached)
                done = embedding.embedded + embedding.reused
                if len(share) == len(keys) or done == before or done >= scope.enough:
                    break
                del keys[: len(share)]
                time.sleep(0.01)
            embedding.lessons()
        except ModelError as error:
            work.problems.append(str(error))
        if embedding:
            work.embedded, work.reused = embedding.embedded, embedding.reused
            work.problems += embedding.problems

    def _unsummarised(self, scope: WorkScope, summariser: str | None) -> list[str]:
        return enrich_queries.unsummarised(
            self._graph, summariser, since=scope.since, threads=scope.threads
        )

    def _unembedded(self, scope: WorkScope, model: str) -> list[str]:
        # On a shared server the background leaves another model's vectors alone. Otherwise
        # teammates with different models would undo each other's work for ever.
        replace = self._graph.connection.is_embedded or not scope.in_background
        return enrich_queries.unembedded(
            self._graph,
            model,
            replace=replace,
            private_too=self.models.embeds_here,
            since=scope.since,
            threads=scope.threads,
        )
