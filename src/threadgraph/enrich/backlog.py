"""Working off the backlog of entries that lack a summary or vectors. It lives in the graph."""

import time
from collections.abc import Collection
from dataclasses import dataclass, field

from threadgraph.enrich.models import Models
from threadgraph.errors import EngineError, ModelError
from threadgraph.mirror import locks
from threadgraph.model import ids
from threadgraph.workspace import Workspace

_REMINDER_SECONDS = 5
_BACKGROUND_SHARE = 64
_OF_THE_CALLER = ("working_dir", "agent", "agent_tag", "agents_file")


@dataclass(frozen=True, kw_only=True)
class Scope:
    embed: bool = True
    summarise: bool = True
    use_chat: bool = True
    in_background: bool = False
    threads: Collection[str] | None = None
    since: int = 0


@dataclass
class Work:
    summarised: int = 0
    embedded: int = 0
    reused: int = 0
    model: str | None = None
    problems: list[str] = field(default_factory=list)


def counts(workspace: Workspace) -> tuple[int, int]:
    """How many entries have vectors, and how many await a summary or vectors."""
    models = workspace.kept(Models)
    embedded, waiting = workspace.graph.row(
        "enrich/count", model=models.family(), summariser=models.chat_name
    )
    return embedded, waiting


def work_off(workspace: Workspace, scope: Scope) -> Work:
    """A model's failure is reported, never raised: what it left stays in the backlog."""
    from threadgraph.enrich.summaries import Summarising

    work = Work()
    summarising = Summarising(workspace, use_model=scope.use_chat)
    if scope.summarise:
        keys = _waiting(workspace, scope, summariser=None)
        summarising.extract_entries(keys)
        work.summarised = len(keys)
    if scope.embed and workspace.kept(Models).embedder():
        _embed(workspace, scope, work)
    if scope.summarise:
        if summarising.model:
            with locks.tenant_task(workspace.layout, "summaries"):
                keys = _waiting(workspace, scope, summariser=summarising.model)
                summarising.ask_for_entries(keys)
            work.summarised = max(work.summarised, len(keys))
        # In the background a model would be asked again after every entry, and each answer kept.
        by_model = summarising.model is not None and not scope.in_background
        stale = workspace.graph.value(
            "enrich/stale_threads", since=scope.since, extracts_too=by_model
        )
        summarising.threads([k for k in stale if _is_in(scope, k)], by_model=by_model)
    work.problems += summarising.problems
    return work


class Reminder:
    """Tells the resident process that there may be something to enrich."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last: tuple[float, object] = (0, None)

    def send(self) -> None:
        workspace, settings = self._workspace, self._workspace.settings
        now, engine = time.monotonic(), workspace.graph.connection.address
        is_recent = now - self._last[0] < _REMINDER_SECONDS and engine == self._last[1]
        if not settings.background or is_recent:
            return
        self._last = now, engine
        message = settings.as_json()
        # One job for each tenant and choice of models, whoever calls and from wherever.
        name = f"enrich {ids.digest({k: v for k, v in message.items() if k not in _OF_THE_CALLER})}"
        try:
            workspace.resident.send_to_job(name, "threadgraph.enrich.background", message)
        except EngineError as error:
            workspace.notify(f"Entries will not be enriched in the background. {error}")


def _embed(workspace: Workspace, scope: Scope, work: Work) -> None:
    from threadgraph.enrich import vector_file
    from threadgraph.enrich.embedding import Embedding

    models, embedding = workspace.kept(Models), None
    try:
        work.model = model = models.vector_model()
        embedder = models.embedder()
        assert embedder is not None
        embedding = Embedding(workspace, embedder, model)
        # The background takes the lock for a few entries at a time, so that `build` can step in.
        while True:
            with locks.tenant_task(workspace.layout, "embedding"):
                keys = _waiting(workspace, scope, model=model)
                before = embedding.embedded + embedding.reused
                cached = (
                    vector_file.cached_vectors(workspace.layout, workspace.graph.head(), model)
                    if keys
                    else {}
                )
                share = keys[:_BACKGROUND_SHARE] if scope.in_background and not cached else keys
                embedding.entries(share, cached)
            if len(share) == len(keys) or embedding.embedded + embedding.reused == before:
                break
            time.sleep(0.01)
        embedding.lessons()
    except ModelError as error:
        work.problems.append(str(error))
    if embedding:
        work.embedded, work.reused = embedding.embedded, embedding.reused
        work.problems += embedding.problems


def _waiting(
    workspace: Workspace, scope: Scope, *, model: str | None = None, summariser: str | None = None
) -> list[str]:
    """Those that lack vectors if a model is named, else those that lack a summary."""
    # On a shared server, teammates with different models would undo each other's work for ever.
    replace = workspace.graph.connection.is_embedded or not scope.in_background
    rows = workspace.graph.value(
        "enrich/backlog", since=scope.since, model=model, replace=replace, summariser=summariser
    )
    return [
        key
        for key, lacks_summary, lacks_vectors in rows
        if (lacks_vectors if model else lacks_summary) and _is_in(scope, key.partition("/")[0])
    ]


def _is_in(scope: Scope, thread_key: str) -> bool:
    return scope.threads is None or thread_key in scope.threads
