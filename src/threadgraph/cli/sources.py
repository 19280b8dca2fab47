"""The commands that bring in what a team has already written."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.cli.command import Call, command_for, fail, plain_command, warming_up
from threadgraph.cli.inputs import confirm
from threadgraph.cli.output import counted, print_lines, warn
from threadgraph.cli.store import report_set_aside
from threadgraph.domain import sources
from threadgraph.results.reports import ImportReport, InitReport, SourceCount, Sources

_EXPECTED = {
    "vendored": "vendored file",
    "generated": "generated file",
    "is empty": "empty file",
    "is a symbolic link": "symbolic link",
}
_FOLDERS_SHOWN = 8
_NOUNS = {sources.PULL: "pull request", sources.MEMORY: "memory entity"}


@command_for(Memory.init)
def init(
    call: Call,
    dry_run: bool,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    **given: Any,
) -> None:
    plan = call.memory.init(dry_run=True, **given)
    if dry_run:
        lines = [] if given["remove"] else _plan_lines(plan)
        call.show(plan, lambda _: [*lines, *plan.setup.diffs.values()] or ["Nothing to remove."])
        return
    if given["remove"]:
        call.show(call.memory.init(**given), _removal_lines)
        return
    can_ask = not (yes or call.as_json) and sys.stdin.isatty()
    if not call.as_json:
        print_lines(_plan_lines(plan))
        sys.stdout.flush()
    if plan.files and can_ask and not confirm("Go on?", default=True):
        warn("Nothing was changed.")
        raise fail()
    if not (plan.setup.agents or given["no_agents"] or call.as_json):
        print_lines(["No coding agent was found. To set one up, add --agent claude, or another."])
    if plan.setup.diffs and not (yes or given["agent"]):
        names = ", ".join(plan.setup.agents)
        if not (can_ask and confirm(f"Set up the agents ({names})?", default=True)):
            warn(f"The agents ({names}) were not set up. `threadgraph init --yes` does that.")
            given["no_agents"] = True
    with warming_up(call.settings):
        report = call.memory.init(**given)
    call.show(report, _init_lines)


@command_for(Memory.import_)
def import_(call: Call, **given: Any) -> None:
    report = call.show(call.memory.import_(**given), _import_lines)
    for each in report.skipped:
        warn(f"Skipped {each}")
    report_set_aside(report.set_aside)


def _plan_lines(plan: InitReport) -> Iterator[str]:
    yield f"Store: {plan.store}"
    if plan.files:
        yield f"Files to write there: {', '.join(plan.files)}"
    if plan.repository is None:
        yield "This is no git repository, so there are no documents or commits to read yet."
    else:
        documents, commits = counted(plan.documents, "document"), counted(plan.commits, "commit")
        yield f"To read in place: {documents} and {commits}."
    if plan.setup.diffs:
        yield f"For {', '.join(plan.setup.agents)}, to add to: {', '.join(plan.setup.diffs)}"
        yield "Hooks will brief each agent, and keep your conversations on this machine."
    if plan.is_shallow:
        yield "The clone is shallow. After `git fetch --unshallow`, the rest is read by itself."


def _init_lines(report: InitReport) -> Iterator[str]:
    if report.sources and report.repository:
        yield from ("", *_found_lines(report.sources, everything=False))
    if report.files and report.repository:
        yield "Commit the store's folder, and a teammate's clone needs no step."
    if report.setup.diffs:
        yield from ("", f"Set up: {', '.join(report.setup.diffs)}. Commit these too. Then:")
        yield from (f"  {each}" for each in report.setup.notes)
    first = "threadgraph say first-steps --title 'Hello' --body 'Our first note.'"
    yield from ("", "Try:", *(f"  {each}" for each in report.suggestions or [first]))


def _removal_lines(report: InitReport) -> list[str]:
    if not report.setup.diffs:
        return ["Nothing to remove."]
    return [f"Took Threadgraph out of {', '.join(report.setup.diffs)}. The store is untouched."]


def _source_lines(found: Sources, *, everything: bool = False) -> Iterator[str]:
    apart = f", apart from {', '.join(found.excluded)}" if found.excluded else ""
    yield f"Documents: {', '.join(found.documents) or 'none'}{apart}"
    yield f"History: {'yes' if found.git else 'no'}"
    yield from _found_lines(found, everything=everything)


def _found_lines(found: Sources, *, everything: bool) -> Iterator[str]:
    counts = ", ".join(described(each, found.decisions) for each in found.counts)
    yield f"Found {counts or 'nothing'}."
    folders = [f"  {count:,} in {path}/" for path, count in found.decision_folders.items()]
    shown = folders if everything else folders[:_FOLDERS_SHOWN]
    yield from ["Decision records:", *shown] if shown else ()
    if more := len(folders) - len(shown):
        yield f"  and {counted(more, 'more folder')}, which `threadgraph source list` names."
    if found.unknown_statuses:
        yield "These have a status that was not understood, so they do not count as accepted:"
        yield from (f"  {path}: {said}" for path, said in found.unknown_statuses.items())
    brief = [each for each in found.skipped if each.reason in _EXPECTED and not everything]
    if reasons := Counter(_EXPECTED[each.reason] for each in brief):
        listed = ", ".join(counted(count, noun) for noun, count in reasons.items())
        yield f"Left out: {listed}. `threadgraph source list` names them."
    yield from (f"  {each}" for each in found.skipped if everything or each.reason not in _EXPECTED)


def described(count: SourceCount, decisions: int | None = None) -> str:
    noun = _NOUNS.get(count.kind, count.kind)
    if count.kind == sources.COMMIT:
        says = "says" if count.entries == 1 else "say"
        return f"{counted(count.entries, 'commit')} that {says} something"
    if count.kind == sources.DOCUMENT and count.is_local:
        records = "" if decisions is None else f" ({counted(decisions, 'decision record')})"
        return counted(count.threads, noun) + records
    return counted(count.threads, f"{'private' if count.is_local else 'imported'} {noun}")


def _import_lines(report: ImportReport) -> Iterator[str]:
    counts = {"entry": report.entries, "record": report.records, "fact": report.facts}
    listed = ", ".join(counted(count, noun) for noun, count in counts.items())
    yield f"Imported {listed}. Tenants: {', '.join(report.tenants) or 'none'}."
    if report.private:
        yield f"Private, and kept out of git: {report.private:,}. --share puts them in the mirror."
    if report.masked:
        yield f"Credentials were masked in {counted(report.masked, 'entry')}."


plain_command(Memory.source_add, _source_lines, "source add")
plain_command(
    Memory.source_list, lambda found: _source_lines(found, everything=True), "source list"
)
plain_command(Memory.source_remove, _source_lines, "source remove")
