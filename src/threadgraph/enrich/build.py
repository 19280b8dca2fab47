"""`build`: sync, enrich to completion, and keep the results."""

import shutil
from dataclasses import dataclass

from threadgraph.domain import sources
from threadgraph.enrich.backlog import Enricher, WorkScope
from threadgraph.errors import ModelError
from threadgraph.results.reports import BuildReport
from threadgraph.storage.falkordb import enrich_queries, source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files
from threadgraph.storage.sync import whole_store
from threadgraph.storage.sync.store import Store
from threadgraph.threads import lookup
from threadgraph.values import limits, topics


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    fresh: bool
    test_limit: int | None
    skip_closed: bool
    skip_embeddings: bool
    extractive_only: bool


def build(store: Store, enricher: Enricher, options: BuildOptions) -> BuildReport:
    from threadgraph.enrich import vector_file

    if options.test_limit is not None:
        limits.check_count("test limit", options.test_limit)
    synced = whole_store.synchronise(store)
    if options.fresh:
        _drop_derived(store)
    problems = []
    if not options.skip_embeddings:
        try:
            enricher.models.fetched_embedder(required=True)
        except ModelError as error:
            problems.append(f"Built without embeddings. {error}")
    scope = WorkScope(
        embed=not options.skip_embeddings,
        use_chat=not options.extractive_only,
        is_fresh=options.fresh,
        threads=_chosen_threads(store.graph, options),
    )
    work = enricher.work_off(scope)
    if enricher.models.chat_name and scope.use_chat:
        synced = whole_store.combined(synced, whole_store.synchronise(store))
    labels = store.graph.counts().nodes
    counts = {"threads": labels["Thread"], "entries": labels["Entry"]}
    with store.locks.task("embedding"):
        vector_file.save(store.layout, store.graph, work.model, _without_private(store, counts))
    return BuildReport(
        **counts,
        summarised=work.summarised,
        embedded=work.embedded,
        reused=work.reused,
        backlog=enricher.counts().waiting,
        model=work.model,
        problems=problems + work.problems,
        sync=synced,
    )


def _without_private(store: Store, counts: dict[str, int]) -> dict[str, int]:
    local = (each for each in source_queries.counts(store.graph) if each.is_local)
    private = next((each for each in local if each.kind == sources.CONVERSATION), None)
    return {name: count - getattr(private, name, 0) for name, count in counts.items()}


def _drop_derived(store: Store) -> None:
    graph, layout = store.graph, store.layout
    with store.locks.task("embedding"):
        files.remove(layout.search_index)
        files.remove(layout.build_state)
        enrich_queries.drop_derived(graph)
        shutil.rmtree(layout.cache, ignore_errors=True)


def _chosen_threads(graph: Graph, options: BuildOptions) -> set[str] | None:
    if options.test_limit is None and not options.skip_closed:
        return None
    newest = lookup.unclosed if options.skip_closed else thread_queries.newest_threads
    most = limits.check_limit(options.test_limit)
    return {topics.topic_key(thread.topic) for thread in newest(graph, limit=most)}
