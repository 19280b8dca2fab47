"""`check-health`: each finding names the command that mends it."""

from collections.abc import Iterator

from threadgraph.enrich import backlog
from threadgraph.enrich.models import Models
from threadgraph.errors import EngineError
from threadgraph.mirror import layout
from threadgraph.model.reports import Finding, HealthReport, SyncReport
from threadgraph.sync import catch_up, mending, whole_store
from threadgraph.workspace import Workspace

_SYNC = "threadgraph sync"
_DURABLE = {"appendonly": "yes", "appendfsync": "always"}


def check(workspace: Workspace) -> HealthReport:
    catch_up.catch_up(workspace)
    plan = whole_store.synchronise(workspace, dry_run=True)
    settings = _server_settings(workspace)
    checks = (
        _mirror(workspace, plan),
        _graph(workspace),
        _embeddings(workspace),
        _durability(settings or _DURABLE),
    )
    findings = [finding for found in checks for finding in found]
    notes = list(_notes(workspace, plan))
    if not settings:
        notes.append("The server does not show its settings, so its durability was not checked.")
    return HealthReport(healthy=not findings, findings=findings, notes=notes)


def _mirror(workspace: Workspace, plan: SyncReport) -> Iterator[Finding]:
    for aside in plan.set_aside:
        yield Finding(
            check="damage" if aside.is_damage else "mirror", problem=str(aside), fix=_SYNC
        )
    if waiting := plan.came_in.entries + plan.came_in.events:
        yield Finding(
            check="mirror", problem=f"Hand edits that the graph lacks: {waiting}.", fix=_SYNC
        )
    if missing := plan.went_out.entries + plan.went_out.events:
        yield Finding(
            check="mirror", problem=f"Records that the mirror lacks: {missing}.", fix=_SYNC
        )
    if stale := [path for path in plan.files if not _may_lag(workspace, path, plan)]:
        named = ", ".join(stale[:5]) + (f" and {len(stale) - 5} more" if len(stale) > 5 else "")
        yield Finding(
            check="mirror", problem=f"These files differ from the graph: {named}.", fix=_SYNC
        )


def _may_lag(workspace: Workspace, path: str, plan: SyncReport) -> bool:
    """A write changes only its own thread, and summaries wait for a sync. Neither is a fault."""
    name = path.rpartition("/")[2]
    if name in (layout.EDGES, workspace.layout.facts_page.name):
        return (workspace.layout.root / path).exists()
    awaits_summary = name == layout.META or "graph/events/" in path
    return name == workspace.layout.knowledge.name or (
        awaits_summary and plan.went_out.summaries > 0
    )


def _graph(workspace: Workspace) -> Iterator[Finding]:
    faults = mending.find_faults(workspace.graph)
    for topic in faults.broken_chains:
        yield Finding(
            check="chain",
            problem=f"The entries of {topic} are not one chain.",
            fix="threadgraph project",
        )
    if faults.orphans or faults.dangling:
        problem = (
            f"{faults.orphans} entries are in no thread and {faults.dangling} edges lead nowhere."
        )
        yield Finding(check="edges", problem=problem, fix="threadgraph project")
    if faults.missing_indexes:
        problem = f"Indexes are missing or unfinished: {', '.join(faults.missing_indexes)}."
        yield Finding(check="indexes", problem=problem, fix="threadgraph project")


def _embeddings(workspace: Workspace) -> Iterator[Finding]:
    family = workspace.kept(Models).family()
    counts = dict(workspace.graph.value("health/vector_models"))
    if family and (len(counts) > 1 or not all(model.startswith(family) for model in counts)):
        problem = "Some entries were embedded by another model, and are found only by their words."
        yield Finding(check="embeddings", problem=problem, fix="threadgraph build")


def _server_settings(workspace: Workspace) -> dict[str, str]:
    """Empty if the server will not tell, as managed ones often do not."""
    try:
        settings = workspace.graph.command("CONFIG GET", *_DURABLE, "maxmemory-policy")
    except EngineError:
        return {}
    return dict(settings) if _DURABLE.keys() <= settings.keys() else {}


def _durability(settings: dict[str, str]) -> Iterator[Finding]:
    wanted = dict(_DURABLE)
    if settings.get("maxmemory-policy", "").startswith("allkeys"):
        wanted["maxmemory-policy"] = "noeviction"
    if wrong := [name for name in wanted if settings[name] != wanted[name]]:
        problem = "The server is not durable: it can lose acknowledged writes."
        commands = " and ".join(f"CONFIG SET {name} {wanted[name]}" for name in wrong)
        yield Finding(check="durability", problem=problem, fix=f"on the server, {commands}")


def _notes(workspace: Workspace, plan: SyncReport) -> Iterator[str]:
    if plan.held_back:
        yield f"Records of another branch or checkout: {plan.held_back}."
    if any(_may_lag(workspace, path, plan) for path in plan.files):
        yield "Some edges, facts or summaries reach the mirror at the next `sync`."
    if waiting := backlog.counts(workspace)[1]:
        yield f"Entries that await a summary or an embedding: {waiting}. `build` finishes them."
    if kept := len(list(workspace.layout.set_aside.glob("[!.]*"))):
        yield f"Files in _set-aside/ that a person should look at: {kept}."
