"""The names that `threadgraph` exports. Programs rely on these, so none is ever removed."""

import os

from threadgraph.api import base, settings
from threadgraph.api.memory import Memory
from threadgraph.domain.answers import (
    Analysis,
    AnalysisList,
    AnalysisParameter,
    FileChange,
    GraphEdge,
    GraphNode,
    GraphPath,
    Hit,
    Neighbour,
    Pair,
    Paths,
    Recall,
    RecallItem,
    Related,
    Review,
    SearchResults,
    Stale,
    Subgraph,
    Table,
    Why,
)
from threadgraph.domain.nodes import (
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
from threadgraph.domain.notices import Notify, Progress
from threadgraph.domain.reports import (
    AgentSetup,
    BuildReport,
    ConsolidationReport,
    Finding,
    Flow,
    ForgetReport,
    GitOutcome,
    HealthReport,
    HookFailure,
    Hooks,
    HookUse,
    ImportReport,
    InitReport,
    SetAside,
    Skipped,
    SourceCount,
    Sources,
    Stats,
    Status,
    Stopped,
    SyncReport,
    Unshared,
    UpgradeReport,
)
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
from threadgraph.storage.falkordb.dump import FalkorExport

__all__ = [
    "AgentSetup",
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
    "HookFailure",
    "HookUse",
    "Hooks",
    "ImportReport",
    "InitReport",
    "InputError",
    "LimitError",
    "Link",
    "Memory",
    "MirrorError",
    "ModelError",
    "Neighbour",
    "NotFoundError",
    "Pair",
    "Paths",
    "Recall",
    "RecallItem",
    "Related",
    "Remembered",
    "Review",
    "SearchResults",
    "SecretError",
    "SetAside",
    "Skipped",
    "Source",
    "SourceCount",
    "Sources",
    "Stale",
    "Stats",
    "Status",
    "Stopped",
    "Subgraph",
    "SyncReport",
    "Table",
    "Thread",
    "ThreadList",
    "ThreadPage",
    "ThreadgraphError",
    "Unshared",
    "UpgradeReport",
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

    Args:
        threads_dir: The store. By default THREADGRAPH_DIR, or threads/ at the git root.
        tenant: Whose memory to use.
        url: A FalkorDB server to use in place of the embedded engine.
        graph: The graph's name on that server. Checkouts that give the same one share it.
        code_path: The folder to use in place of the current one.
        notify: Called with each warning. By default they go to the `threadgraph` logger.
        progress: Called during long work with its name, how much is done, and the total.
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
