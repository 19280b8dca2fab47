"""`check-health`: each finding names the command that repairs it."""

import re
from collections.abc import Iterator
from functools import partial

from threadgraph.enrich.backlog import Enricher
from threadgraph.git import diff
from threadgraph.results.reports import Finding, HealthReport, SyncReport
from threadgraph.storage.falkordb import enrich_queries, repair, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files, layout
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.sync import catch_up, whole_store
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.store import Store
from threadgraph.text import stamps
from threadgraph.values import times

_FIRST_RELEASES_TIME = re.compile(rb"^Created: \S+\.\d", re.MULTILINE)
"""The first release's pages differ from today's only in showing fractions of a second."""
_DURABLE = {"appendonly": "yes", "appendfsync": "always"}


def check(store: Store, enricher: Enricher) -> HealthReport:
    catch_up.catch_up(store)
    plan = whole_store.synchronise(store, dry_run=True)
    plan.files = _without_merged(store, plan)
    settings = store.graph.server_settings(*_DURABLE, "maxmemory-policy")
    is_shown = _DURABLE.keys() <= settings.keys()
    checks = (
        _mirror(store.layout, plan),
        _graph(store.graph),
        _embeddings(store.graph, enricher.models.family()),
        _durability(settings if is_shown else _DURABLE),
    )
    findings = [finding for found in checks for finding in found]
    notes = list(_notes(store.layout, plan, enricher.counts().waiting))
    notes += [
        f"The entry {entry.entry_id} is dated {entry.timestamp[:10]}, which is in the future. "
        f"To correct it, edit its `Entry:` line in {entry.thread_topic}.md."
        for entry in thread_queries.dated_after(store.graph, times.now() + times.DAY)
    ]
    if not is_shown:
        notes.append("The server does not show its settings, so its durability was not checked.")
    return HealthReport(healthy=not findings, findings=findings, notes=notes)


def _mirror(places: Layout, plan: SyncReport) -> Iterator[Finding]:
    fault = partial(Finding, check="mirror", fix="threadgraph sync")
    for item in plan.set_aside:
        yield fault(check="damage" if item.is_damage else "mirror", problem=str(item))
    if waiting := plan.came_in.entries + plan.came_in.events:
        yield fault(problem=f"Hand edits that the graph lacks: {waiting}.")
    if missing := plan.went_out.entries + plan.went_out.events:
        yield fault(problem=f"Records that the mirror lacks: {missing}.")
    if stale := [path for path in plan.files if not _may_lag(places, path, plan)]:
        named = ", ".join(stale[:5]) + (f" and {len(stale) - 5} more" if len(stale) > 5 else "")
        yield fault(problem=f"These files differ from the graph: {named}.")


def _without_merged(store: Store, plan: SyncReport) -> list[str]:
    """The files that differ, except those that git's union merge only reordered in format 1."""
    repository = store.repository()
    if store.layout.has_log or repository is None or not plan.files:
        return plan.files
    changed = diff.uncommitted(repository, [store.layout.root]) if repository.has_git else []
    committed = BranchScope(store).tracked - {f"{repository.root}/{e.path}" for e in changed}
    return [path for path in plan.files if f"{store.layout.root}/{path}" not in committed]


def _may_lag(places: Layout, path: str, plan: SyncReport) -> bool:
    """Whether a file may lag the graph until the next sync, as edges, facts and summaries do."""
    name = path.rpartition("/")[2]
    if name in (layout.EDGES, places.facts_page.name):
        return (places.root / path).exists()
    if name.endswith(".md") and not places.has_log:
        page = files.read_if_present(places.root / path) or b""
        return stamps.is_untouched(page) and _FIRST_RELEASES_TIME.search(page) is not None
    awaits_summary = name in (layout.META, "") or "graph/events/" in path
    return name == places.knowledge.name or (awaits_summary and plan.went_out.summaries > 0)


def _graph(graph: Graph) -> Iterator[Finding]:
    found, fault = repair.find_faults(graph), partial(Finding, fix="threadgraph project")
    for topic in found.broken_chains:
        yield fault(check="chain", problem=f"The entries of {topic} are not one chain.")
    if found.orphans or found.dangling:
        lost = f"{found.orphans} entries are in no thread and {found.dangling} edges lead nowhere."
        yield fault(check="edges", problem=lost)
    if missing := ", ".join(found.missing_indexes):
        yield fault(check="indexes", problem=f"Indexes are missing or unfinished: {missing}.")


def _embeddings(graph: Graph, family: str | None) -> Iterator[Finding]:
    models = enrich_queries.vector_models(graph)
    if family and (len(models) > 1 or not all(model.startswith(family) for model in models)):
        problem = "Some entries were embedded by another model, and are found only by their words."
        yield Finding(check="embeddings", problem=problem, fix="threadgraph build")


def _durability(settings: dict[str, str]) -> Iterator[Finding]:
    wanted = dict(_DURABLE)
    if settings.get("maxmemory-policy", "").startswith("allkeys"):
        wanted["maxmemory-policy"] = "noeviction"
    if wrong := [name for name in wanted if settings[name] != wanted[name]]:
        problem = "The server is not durable: it can lose acknowledged writes."
        commands = " and ".join(f"CONFIG SET {name} {wanted[name]}" for name in wrong)
        yield Finding(check="durability", problem=problem, fix=f"on the server, {commands}")


def _notes(places: Layout, plan: SyncReport, waiting: int) -> Iterator[str]:
    if plan.held_back:
        yield f"Records of another branch or checkout: {plan.held_back}."
    if any(_may_lag(places, path, plan) for path in plan.files):
        yield "Some edges, facts or summaries reach the mirror at the next `sync`."
    if waiting:
        yield f"Entries that await a summary or an embedding: {waiting}. `build` finishes them."
    if kept := len(list(places.set_aside.glob("[!.]*"))):
        yield f"Files in _set-aside/ that a person should look at: {kept}."
