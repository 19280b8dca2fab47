"""The names that `threadgraph` exports. Programs rely on these, so none is ever removed."""

import os

from threadgraph import settings
from threadgraph.errors import (
    EngineError,
    FormatError,
    GitError,
    InputError,
    LimitError,
    MirrorError,
    ModelError,
    NotFoundError,
    SecretError,
    ThreadgraphError,
)
from threadgraph.export.falkordb import FalkorExport
from threadgraph.library import Memory, base
from threadgraph.model.answers import (
    Analysis,
    AnalysisList,
    AnalysisParameter,
    FileChange,
    GraphEdge,
    GraphNode,
    GraphPath,
    Hit,
    Neighbour,
    Paths,
    Recall,
    RecallItem,
    Related,
    SearchResults,
    Stale,
    Subgraph,
    Table,
    Why,
)
from threadgraph.model.nodes import (
    Entity,
    EntityList,
    Entry,
    Fact,
    FactList,
    Link,
    Remembered,
    Source,
    Thread,
    ThreadList,
    ThreadPage,
    Version,
)
from threadgraph.model.reports import (
    BuildReport,
    ConsolidationReport,
    Finding,
    Flow,
    ForgetReport,
    GitOutcome,
    HealthReport,
    ImportReport,
    SetAside,
    Stats,
    Stopped,
    SyncReport,
)
from threadgraph.workspace import Notify, Progress

__all__ = [
    "Analysis",
    "AnalysisList",
    "AnalysisParameter",
    "BuildReport",
    "ConsolidationReport",
    "EngineError",
    "Entity",
    "EntityList",
    "Entry",
    "Fact",
    "FactList",
    "FalkorExport",
    "FileChange",
    "Finding",
    "Flow",
    "ForgetReport",
    "FormatError",
    "GitError",
    "GitOutcome",
    "GraphEdge",
    "GraphNode",
    "GraphPath",
    "HealthReport",
    "Hit",
    "ImportReport",
    "InputError",
    "LimitError",
    "Link",
    "Memory",
    "MirrorError",
    "ModelError",
    "Neighbour",
    "NotFoundError",
    "Paths",
    "Recall",
    "RecallItem",
    "Related",
    "Remembered",
    "SearchResults",
    "SecretError",
    "SetAside",
    "Source",
    "Stale",
    "Stats",
    "Stopped",
    "Subgraph",
    "SyncReport",
    "Table",
    "Thread",
    "ThreadList",
    "ThreadPage",
    "ThreadgraphError",
    "Version",
    "Why",
    "open",
]


def open(
    threads_dir: str | os.PathLike[str] | None = None,
    *,
    tenant: str = "default",
    url: str | None = None,
    graph: str | None = None,
    code_path: str | os.PathLike[str] | None = None,
    notify: Notify | None = None,
    progress: Progress | None = None,
) -> Memory:
    """Open one tenant of a store. Nothing is started until a verb is called.

    `url` and `graph` select a FalkorDB server. `code_path` stands for the current folder.
    Warnings go to `notify`, or else to the `threadgraph` logger.
    """
    chosen = settings.load(
        threads_dir,
        tenant=tenant,
        url=url,
        graph=graph,
        code_path=code_path,
        notify=notify or base.log_warning,
    )
    return Memory(chosen, notify=notify, progress=progress)
