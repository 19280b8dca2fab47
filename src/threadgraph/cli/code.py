"""The commands that tie memory to the code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from threadgraph.api.memory import Memory
from threadgraph.cli import output, views
from threadgraph.cli.command import Call, command_for, plain_command
from threadgraph.cli.screen import Screen
from threadgraph.domain import sources
from threadgraph.results.answers import Change, FileChange, FileTree, Stale, Why
from threadgraph.results.nodes import Entry
from threadgraph.text import extracts

_FILES_NAMED = 4


@command_for(Memory.why)
def why(call: Call, path: str, **given: Any) -> None:
    found = call.memory.why(path, **given)
    opening = [found.target] if found.target != path and found.entries else []
    opening += [f"In the code: {each}" for each in found.comments]
    opening += ["No reason is on record."] if found.lacks_a_reason else []
    _show(call, found, lambda entry: _reason_lines(entry, found), opening)
    if found.total > len(found.entries):
        output.warn(f"These are {len(found.entries):,} of {found.total:,}.")
    elif not found.total:
        output.warn(f"Nothing is on record about {path}.")


@command_for(Memory.history)
def history(call: Call, target: str, **given: Any) -> None:
    found = call.memory.history(target, **given)

    def lines(_: object) -> Iterator[str]:
        yield found.target
        for change in found.changes:
            yield from ("", _change_heading(change))
            yield from (f"  {output.one_line(line)}" for line in _change_details(change))

    def on_screen(screen: Screen, _: object) -> None:
        screen.prose(found.target, "cyan")
        for change in found.changes:
            screen.gap()
            screen.prose(_change_heading(change), "bold")
            for line in _change_details(change):
                screen.prose(line, indent=2)

    call.show(found, lines, on_screen)
    if found.truncated:
        output.warn(f"These are the latest {len(found.changes):,}. --limit shows more.")
    elif not found.changes:
        output.warn("No commit has changed it yet.")


def _change_heading(change: Change) -> str:
    return output.one_line(f"{change.commit[:8]} {change.title}")


def _change_details(change: Change) -> Iterator[str]:
    former = " in ".join(filter(None, [change.old_name, change.old_path]))
    what = f"{change.kind} from {former}" if former else change.kind
    yield f"{change.timestamp[:10]} · {change.author} · {what}"
    if note := change.standing_note:
        yield note[0].upper() + note[1:]
    if change.reason not in ("", change.title):
        yield f"> {change.reason}"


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


def _show(
    call: Call,
    found: Why | Stale,
    details: Callable[[Entry], Iterable[str]],
    opening: Sequence[str] = (),
) -> None:
    """Show the opening lines, and then each entry's heading with its details below it."""

    def lines(entry: Entry) -> list[str]:
        title, *about = output.entry_heading(entry)
        return [title, *(f"  {line}" for line in (*about, *details(entry)))]

    def on_screen(screen: Screen, _: object) -> None:
        for line in opening:
            screen.prose(line, "cyan")
        for entry in found.entries:
            screen.heading(entry)
            for line in details(entry):
                screen.prose(line, indent=2)

    blocks = [*filter(None, [opening]), *map(lines, found.entries)]
    call.show(found, lambda _: output.paragraphs(blocks), on_screen)


def _reason_lines(entry: Entry, found: Why) -> Iterator[str]:
    paths = [each for each in found.files[entry.entry_id] if each in entry.body]
    if paths and entry.source_kind not in (sources.COMMIT, sources.PULL):
        more = f" and {len(paths) - _FILES_NAMED} more" if len(paths) > _FILES_NAMED else ""
        yield f"Cites {', '.join(paths[:_FILES_NAMED])}{more}"
    if entry.entry_id in found.nearby:
        yield "It changed other lines nearby."
    if (said := found.reasons[entry.entry_id]) and said != [entry.title]:
        yield f"> {' '.join(said)}"
    elif not said and entry.source_kind == sources.COMMIT:
        if numbers := [f"#{each}" for each in entry.pr_refs if f"#{each}" not in entry.title]:
            yield f"See {', '.join(numbers[:_FILES_NAMED])}."
        elif entry is found.entries[0] and not found.lacks_a_reason:
            yield "Its message gives no reason."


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
