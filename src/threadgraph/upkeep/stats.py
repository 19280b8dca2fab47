"""`stats`: how much the store holds."""

import contextlib
import os
from pathlib import Path

from threadgraph.engine import embedded
from threadgraph.enrich import backlog
from threadgraph.mirror import scaffold
from threadgraph.mirror.layout import DEFAULT_TENANT
from threadgraph.model.reports import Stats
from threadgraph.store import knowledge
from threadgraph.store.graph import SCHEMA
from threadgraph.sync.survey import Survey
from threadgraph.version import __version__
from threadgraph.workspace import Workspace

_COUNTED = {
    "threads": "Thread",
    "entries": "Entry",
    "records": "Record",
    "facts": "Fact",
    "entities": "Entity",
    "files": "File",
}


def collect(workspace: Workspace) -> Stats:
    graph = workspace.graph
    labels, edges = graph.row("threads/counts")
    counts = {name: labels.get(label, 0) for name, label in _COUNTED.items()}
    embeddings, waiting = backlog.counts(workspace)
    if waiting:
        workspace.kept(backlog.Reminder).send()
    versions = {"threadgraph": __version__, "engine": graph.engine_version()}
    return Stats(
        **counts | {"facts": len(knowledge.current_beliefs(graph))},
        nodes=sum(counts.values()),
        edges=sum(edges.values()),
        embeddings=embeddings,
        backlog=waiting,
        storage_bytes=_storage_bytes(workspace),
        statuses=dict(graph.value("threads/statuses")),
        address=graph.connection.address,
        graph=graph.name,
        versions=versions | {"schema": str(SCHEMA), "format": str(scaffold.FORMAT)},
    )


def _storage_bytes(workspace: Workspace) -> int:
    """The tenant's files and caches. The engine's data is shared, and counts for the default."""
    layout = workspace.layout
    survey = Survey(workspace)
    derived = [layout.cache, layout.search_index]
    if workspace.settings.tenant == DEFAULT_TENANT:
        derived.append(layout.state / embedded.DATA_FOLDER)
    return survey.size_of(survey.stamps) + sum(map(_bytes_under, derived))


def _bytes_under(path: Path) -> int:
    total = 0
    for file in [path, *(Path(top) / name for top, _, names in os.walk(path) for name in names)]:
        with contextlib.suppress(OSError):
            total += file.stat().st_size if file.is_file() else 0
    return total
