"""The commands that look after a whole store."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option

from threadgraph.api.memory import Memory
from threadgraph.cli.command import Call, command_for, fail, plain_command
from threadgraph.cli.inputs import confirm
from threadgraph.cli.output import counted, warn
from threadgraph.results import reports

_FILES_SHOWN = 20
_DRY_RUN = "Dry run: nothing was changed."
_PAUSED = "Background work is paused. `threadgraph pause --undo` lets it go on."


def _stats_lines(found: reports.Stats) -> Iterator[str]:
    statuses = ", ".join(f"{count} {status}" for status, count in found.statuses.items())
    yield f"Threads: {found.threads}"
    for name in ("entries", "nodes", "edges", "embeddings", "facts", "backlog"):
        yield f"{name.title()}: {getattr(found, name)}"
    yield f"Storage: {found.storage_bytes / 1e6:,.2f} MB"
    yield f"Statuses: {statuses or 'none'}"
    yield f"FalkorDB {found.versions['engine']}: {found.address}, graph {found.graph}"


plain_command(Memory.stats, _stats_lines, "stats", "baseline-graph stats")


@command_for(Memory.sync, "sync", "baseline-graph reconcile")
def sync(call: Call, **given: Any) -> None:
    report = call.memory.sync(**given)
    if report.git and report.git.code_commits and sys.stdin.isatty() and confirm("Push them too?"):
        report.git = call.memory.sync(git=True, push_code=True).git
    report_set_aside(call.show(report, _sync_lines).set_aside)
    if report.git and report.git.code_commits:
        raise fail()


@command_for(Memory.upgrade)
def upgrade(call: Call, **given: Any) -> None:
    report_set_aside(call.show(call.memory.upgrade(**given), _upgrade_lines).set_aside)


@command_for(Memory.project, "project", "baseline-graph project")
def project(
    call: Call,
    name: Annotated[str | None, Argument(metavar="[TOPIC]", help="Only this thread.")] = None,
    topic: Annotated[str | None, Option(help="The same, as a flag.")] = None,
) -> None:
    report_set_aside(call.show(call.memory.project(name or topic), _sync_lines).set_aside)


@command_for(Memory.build, "build", "baseline-graph build")
def build(call: Call, **given: Any) -> None:
    report = call.memory.build(**given)
    for problem in call.show(report, _build_lines).problems:
        warn(problem)
    report_set_aside(report.sync.set_aside)


@command_for(Memory.check_health, "check-health", "baseline-graph check-health")
def check_health(call: Call) -> None:
    """Compare graph and mirror, and check the graph. Exits with 1 on any finding."""
    if not call.show(call.memory.check_health(), _health_lines).healthy:
        raise fail()


@command_for(Memory.setup_worktree)
def setup_worktree(call: Call, branch: str) -> None:
    done = f"{call.memory.threads_dir} is now a worktree of {branch}. `sync --git` shares it."
    report_set_aside(
        call.show(call.memory.setup_worktree(branch=branch), lambda _: [done]).set_aside
    )


plain_command(Memory.pause, lambda done: [_PAUSED if done.paused else "Background work goes on."])
plain_command(Memory.stop, lambda done: ["Stopped." if done.stopped else "Nothing was running."])


def report_set_aside(found: list[reports.SetAside]) -> None:
    for item in found:
        warn(f"{'Damage' if item.is_damage else 'Set aside'}: {item}")
    if any(item.is_damage for item in found):
        raise fail()


def _flow(moved: reports.Flow) -> str:
    parts = [counted(moved.entries, "entry"), counted(moved.events, "event")]
    if moved.summaries:
        parts.append(counted(moved.summaries, "summary"))
    return ", ".join(parts)


def _sync_lines(report: reports.SyncReport) -> Iterator[str]:
    if report.files or report.came_in != reports.Flow() or report.set_aside:
        if report.dry_run:
            yield _DRY_RUN
        yield f"Into the graph: {_flow(report.came_in)}"
        yield f"Out to the mirror: {_flow(report.went_out)}"
        yield f"Set aside: {len(report.set_aside)}"
        yield f"Files {'to write' if report.dry_run else 'written'}: {len(report.files)}"
        yield from _files(report.files, whole=report.dry_run)
    else:
        yield "Graph and mirror are in step."
    if report.held_back:
        yield f"Held back for other branches or checkouts: {report.held_back}"
    if report.git:
        done = [step for step in ("committed", "pulled", "pushed") if getattr(report.git, step)]
        remark = "" if report.git.remote else " (there is no remote)"
        yield f"Git: {', '.join(done) or 'up to date'}{remark}"


def _build_lines(report: reports.BuildReport) -> Iterator[str]:
    yield from (f"Threads: {report.threads}", f"Entries: {report.entries}")
    if report.summarised or report.embedded or report.reused or report.backlog:
        for name in ("summarised", "embedded", "reused", "backlog"):
            yield f"{name.title()}: {getattr(report, name)}"
    elif not report.problems:
        yield "Nothing was left to enrich."


def _health_lines(report: reports.HealthReport) -> Iterator[str]:
    yield "Healthy." if report.healthy else f"{counted(len(report.findings), 'finding')}:"
    for finding in report.findings:
        yield from (f"- {finding.check}: {finding.problem}", f"  Fix: {finding.fix}")
    yield from (f"Note: {note}" for note in report.notes)


def _upgrade_lines(report: reports.UpgradeReport) -> Iterator[str]:
    if report.was == report.format and not report.moved:
        yield f"The store is in format {report.format} already."
        return
    yield _DRY_RUN if report.dry_run else f"The store is in format {report.format}."
    yield "In format 2, records go to log/, and git ignores the files of format 1."
    yield "Those stay on disk, but Watercooler in another clone no longer gets them through git."
    if report.moved:
        yield f"To git, these are moved ({len(report.moved):,}):"
    moves = [f"{old} -> {new}" for old, new in report.moved.items()]
    yield from _files(moves, whole=report.dry_run)
    if not report.dry_run:
        yield "Commit the threads folder. Teammates need this version of Threadgraph to read it."


def _files(names: list[str], *, whole: bool) -> list[str]:
    is_cut = not whole and len(names) > _FILES_SHOWN
    return [f"  {each}" for each in ([*names[:_FILES_SHOWN], "..."] if is_cut else names)]
