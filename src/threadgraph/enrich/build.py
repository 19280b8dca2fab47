"""`build`: sync, enrich to completion, and keep the results."""

import shutil
from dataclasses import dataclass

from threadgraph.enrich import backlog
from threadgraph.enrich.models import Models
from threadgraph.errors import ModelError
from threadgraph.mirror import files, locks
from threadgraph.model import ids, limits, topics
from threadgraph.model.reports import BuildReport
from threadgraph.store import knowledge, reading
from threadgraph.sync import whole_store
from threadgraph.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    fresh: bool
    test_limit: int | None
    skip_closed: bool
    skip_embeddings: bool
    extractive_only: bool


def build(workspace: Workspace, options: BuildOptions) -> BuildReport:
    from threadgraph.enrich import vector_file

    if options.test_limit is not None:
        limits.check_count("test limit", options.test_limit)
    synced = whole_store.synchronise(workspace)
    if options.fresh:
        _drop_derived(workspace)
    problems = []
    if not options.skip_embeddings:
        try:
            workspace.kept(Models).fetched_embedder(insist=True)
        except ModelError as error:
            problems.append(f"Built without embeddings. {error}")
    scope = backlog.Scope(
        embed=not options.skip_embeddings,
        use_chat=not options.extractive_only,
        threads=_chosen_threads(workspace, options),
    )
    work = backlog.work_off(workspace, scope)
    if workspace.settings.llm and scope.use_chat:
        synced = whole_store.combined(synced, whole_store.synchronise(workspace))
    labels = knowledge.label_counts(workspace.graph)
    counts = {"threads": labels.get("Thread", 0), "entries": labels.get("Entry", 0)}
    with locks.tenant_task(workspace.layout, "embedding"):
        vector_file.save(workspace.layout, workspace.graph, work.model, counts)
    return BuildReport(
        **counts,
        summarised=work.summarised,
        embedded=work.embedded,
        reused=work.reused,
        backlog=backlog.counts(workspace)[1],
        model=work.model,
        problems=problems + work.problems,
        sync=synced,
    )


def _drop_derived(workspace: Workspace) -> None:
    layout = workspace.layout
    with locks.tenant_task(layout, "embedding"):
        files.remove(layout.search_index)
        files.remove(layout.build_state)
        workspace.graph.write("enrich/drop_derived", epoch=ids.new_id())
        shutil.rmtree(layout.cache, ignore_errors=True)


def _chosen_threads(workspace: Workspace, options: BuildOptions) -> set[str] | None:
    if options.test_limit is None and not options.skip_closed:
        return None
    chosen = [
        topics.topic_key(thread.topic)
        for thread in reading.threads(workspace.graph)
        if not (options.skip_closed and thread.is_closed)
    ]
    return set(chosen[: options.test_limit])
