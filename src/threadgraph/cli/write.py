"""The commands that write to threads."""

import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.cli import output
from threadgraph.cli.command import Call, command_for, fail
from threadgraph.cli.inputs import confirm
from threadgraph.domain.answers import Pair
from threadgraph.domain.nodes import Entry, Thread


def show_written(call: Call, result: Entry | Thread) -> None:
    """As in Watercooler, the text is the path of the thread's markdown."""

    def path(written: Entry | Thread) -> list[str]:
        topic = written.thread_topic if isinstance(written, Entry) else written.topic
        if isinstance(written, Entry) and sys.stderr.isatty():
            place = f", the first in {topic}" if written.index == 0 else ""
            output.warn(f"Wrote entry {written.entry_id}{place}.")
        return [str(call.memory.markdown_path(topic))]

    call.show(result, path)
    for older in result.may_replace if isinstance(result, Entry) and not call.as_json else ():
        title = output.one_line(call.memory.read_entry(older).title)
        output.warn("\n".join([f"This may replace {older}: {title}", *_choices(result.id, older)]))


def _choices(newer: str, older: str) -> list[str]:
    newer = newer.removeprefix("entry:")
    return [
        f"  If so:   threadgraph link {newer} supersedes {older}",
        f"  If not:  threadgraph dismiss {newer} {older}",
    ]


def _writing(method: Callable[..., Entry | Thread], *needs: str) -> None:
    @command_for(method, needs=needs)
    def write(call: Call, **given: Any) -> None:
        show_written(call, method(call.memory, **given))


_writing(Memory.init_thread)
_writing(Memory.say, "title")
_writing(Memory.ack)
_writing(Memory.append_entry, "title")
_writing(Memory.handoff)
_writing(Memory.set_status)
_writing(Memory.set_ball)


@command_for(Memory.link)
def link(call: Call, undo: bool, **given: Any) -> None:
    call.show(
        call.memory.link(undo=undo, **given),
        lambda made: [f"{made.source} {'no longer ' * undo}{made.type.lower()} {made.target}"],
    )


@command_for(Memory.dismiss)
def dismiss(call: Call, undo: bool, **given: Any) -> None:
    words = "may replace" if undo else "does not replace"
    made = call.memory.dismiss(undo=undo, **given)
    call.show(made, lambda _: [f"{made.source} {words} {made.target}"])


@command_for(Memory.review)
def review(call: Call, **given: Any) -> None:
    def lines(pair: Pair) -> Iterator[str]:
        for label, entry in (("Newer", pair.newer), ("Older", pair.older)):
            title, byline, *_ = output.entry_heading(entry)
            yield from (f"{label}: {title}", f"       {byline}")
        yield from _choices(pair.newer.entry_id, pair.older.entry_id)

    found = call.show(
        call.memory.review(**given), lambda all: output.paragraphs(map(lines, all.pairs))
    )
    output.warn(
        f"{output.counted(found.total, 'open pair')}." if found.total else "Nothing to review."
    )


@command_for(Memory.forget)
def forget(
    call: Call,
    target: str,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    if not yes:
        what = call.memory.forget(target, yes=False).note
        if not confirm(f"Forget {what} for good? Git history keeps it."):
            output.warn("Nothing was forgotten. Answer y, or pass --yes.")
            raise fail()
    call.show(
        call.memory.forget(target),
        lambda report: [f"Forgot {', '.join(report.forgotten)}.", report.note],
    )
