"""The commands that tie memory to the code."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Argument, Option

from threadgraph.cli import output
from threadgraph.cli.frame import Call, Limit, command
from threadgraph.model.answers import FileChange, Stale, Why
from threadgraph.model.nodes import Entry
from threadgraph.text import extracts

_FILES_NAMED = 4
_LEAD_IN = 120


@command("why", "src/auth.py", "src/api --limit 5")
def why(
    call: Call,
    path: Annotated[str, Argument(help="A file or a folder.")],
    limit: Limit = None,
) -> None:
    """Show the decisions and discussion behind a file or a folder."""
    found = call.show(call.memory.why(path, limit=limit), _why_lines)
    if not found.total:
        output.warn(f"No entry cites {path}.")
    elif found.total > len(found.entries):
        output.warn(f"These are {len(found.entries):,} of {found.total:,}.")


@command("stale", "", "--entry-type Plan")
def stale(
    call: Call,
    entry_type: Annotated[
        str, Option("--entry-type", "--type", help="Check this type of entry, or with '*' all.")
    ] = "Decision",
    limit: Limit = None,
) -> None:
    """List decisions whose cited files have changed or vanished since they were written."""
    found = call.show(call.memory.stale(entry_type=entry_type, limit=limit), _stale_lines)
    checked = output.counted(found.checked, "entry", "entries")
    output.warn(
        f"{found.total:,} stale, of {checked} checked." if found.checked else "Nothing to check."
    )


def _why_lines(found: Why) -> Iterator[str]:
    return output.paragraphs(
        _under_heading(entry, _citation_lines(entry, found.files[entry.entry_id]))
        for entry in found.entries
    )


def _stale_lines(found: Stale) -> Iterator[str]:
    return output.paragraphs(
        _under_heading(entry, map(_change_line, found.changes[entry.entry_id]))
        for entry in found.entries
    )


def _under_heading(entry: Entry, details: Iterable[str]) -> list[str]:
    title, *about = output.entry_heading(entry)
    return [title, *(f"  {line}" for line in (*about, *details))]


def _citation_lines(entry: Entry, paths: list[str]) -> Iterator[str]:
    more = f" and {len(paths) - _FILES_NAMED} more" if len(paths) > _FILES_NAMED else ""
    yield f"Cites {', '.join(paths[:_FILES_NAMED])}{more}"
    if said := _said_about(max(paths, key=len), entry.body):
        yield f"> {said}"


def _change_line(file: FileChange) -> str:
    return f"{file.change:8}  {file.path}" + (f", now {file.now}" if file.now else "")


def _said_about(path: str, body: str) -> str:
    """The first line that cites the file, from a little before the citation."""
    line = next((line for line in body.splitlines() if path in line), body)
    if (start := line.find(path) - _LEAD_IN) > 0:
        line = "…" + line[start:].split(" ", 1)[-1]
    return extracts.shorten(line.replace("**", "").lstrip("-*># \t"), 2 * _LEAD_IN)
