"""The commands that tie memory to the code."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from threadgraph.api.memory import Memory
from threadgraph.cli import output, views
from threadgraph.cli.command import Call, command_for, plain_command
from threadgraph.cli.screen import Screen
from threadgraph.domain import sources
from threadgraph.results.answers import FileChange, FileTree, Stale, Why
from threadgraph.results.nodes import Entry
from threadgraph.text import extracts

_FILES_NAMED = 4
_LEAD_IN = 120


@command_for(Memory.why)
def why(call: Call, path: str, **given: Any) -> None:
    found = call.memory.why(path, **given)
    _show(call, found, lambda entry: _citation_lines(entry, found.files[entry.entry_id]))
    if not found.total:
        output.warn(f"No entry cites {path}. `threadgraph init` reads the documents and history.")
    elif found.total > len(found.entries):
        output.warn(f"These are {len(found.entries):,} of {found.total:,}.")


def _tree_lines(found: FileTree) -> Iterator[str]:
    for each in found.items:
        path = f"{each.path}/" if each.is_folder else each.path
        people = ", ".join(person.name for person in each.people)
        yield f"{path}\t{each.decisions}\t{each.commits}\t{people}"


plain_command(Memory.files, _tree_lines, on_screen=views.files)


@command_for(Memory.stale)
def stale(call: Call, **given: Any) -> None:
    found = call.memory.stale(**given)
    _show(call, found, lambda e: _loss_lines(found.scores[e.entry_id], found.changes[e.entry_id]))
    checked = output.counted(found.checked, "entry")
    output.warn(
        f"{found.total:,} stale, of {checked} checked." if found.checked else "Nothing to check."
    )


def _show(call: Call, found: Why | Stale, details: Callable[[Entry], Iterable[str]]) -> None:
    """Show each entry's heading, with its details below it."""

    def lines(entry: Entry) -> list[str]:
        title, *about = output.entry_heading(entry)
        return [title, *(f"  {line}" for line in (*about, *details(entry)))]

    def on_screen(screen: Screen, _: object) -> None:
        for entry in found.entries:
            screen.heading(entry)
            for line in details(entry):
                screen.prose(line, indent=2)

    call.show(found, lambda _: output.paragraphs(map(lines, found.entries)), on_screen)


def _citation_lines(entry: Entry, paths: list[str]) -> Iterator[str]:
    if entry.source_kind in (sources.COMMIT, sources.PULL) and entry.entry_type != "Note":
        if reason := entry.body.removeprefix(entry.title).strip():
            yield f"> {extracts.shorten(reason, 2 * _LEAD_IN)}"
        return
    more = f" and {len(paths) - _FILES_NAMED} more" if len(paths) > _FILES_NAMED else ""
    yield f"Cites {', '.join(paths[:_FILES_NAMED])}{more}"
    if said := _said_about(max(paths, key=len), entry.body):
        yield f"> {said}"


def _loss_lines(score: float, files: list[FileChange]) -> Iterator[str]:
    yield f"Staleness {score:.0%}, by how much of what it cites is gone or rewritten"
    yield from map(_change_line, files[:_FILES_NAMED])
    if len(files) > _FILES_NAMED:
        yield f"and {output.counted(len(files) - _FILES_NAMED, 'more file')}"


def _change_line(file: FileChange) -> str:
    now = f", now {file.now}" if file.now else ""
    detail = f": {file.detail}" if file.detail else ""
    by = f" (by {file.commit[:8]} {extracts.shorten(file.commit_title, 60)})" if file.commit else ""
    return f"{file.change:8}  {file.path}{now}{detail}{by}"


def _said_about(path: str, body: str) -> str:
    """The first line that cites the file, from a little before the citation."""
    line = next((line for line in body.splitlines() if path in line), body)
    if (start := line.find(path) - _LEAD_IN) > 0:
        line = "…" + line[start:].split(" ", 1)[-1]
    return extracts.shorten(line.replace("**", "").lstrip("-*># \t"), 2 * _LEAD_IN)
