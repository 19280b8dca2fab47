"""The commands that write to threads."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import REQUIRED
from threadgraph.cli import editor, output
from threadgraph.cli.command import Call, command_for, fail, lacking, plain_command
from threadgraph.cli.inputs import confirm, text_argument
from threadgraph.cli.parameters import FROM_FILE_HELP
from threadgraph.cli.screen import Screen
from threadgraph.results.answers import Pair, Review
from threadgraph.results.nodes import Entry, Thread


def show_written(call: Call, result: Entry | Thread) -> None:
    """Print the path of the thread's markdown, as Watercooler does.

    Scripts take the whole of stdout for that path, so an entry's id goes to stderr.
    """

    def path(written: Entry | Thread) -> list[str]:
        topic = written.thread_topic if isinstance(written, Entry) else written.topic
        if isinstance(written, Entry):
            place = f", the first in {topic}" if written.index == 0 else ""
            output.warn(f"Wrote entry {written.entry_id}{place}.")
        return [str(call.memory.markdown_path(topic))]

    call.show(result, path)
    if isinstance(result, Entry) and result.may_replace and not call.as_json:
        output.warn("\n".join(_question(call.memory, result)))


def _question(memory: Memory, newer: Entry) -> Iterator[str]:
    yield "Does this replace a decision on the same subject? If not, there is nothing to do."
    for older in map(memory.read_entry, newer.may_replace):
        yield f"  {output.one_line(older.title or older.body[:80])} ({older.thread_topic})"
        yield f"    threadgraph link {newer.entry_id} supersedes {older.entry_id}"


def _choices(newer: str, older: str) -> list[str]:
    return [
        f"  If it replaces the older:  threadgraph link {newer} supersedes {older}",
        f"  If both stand:             threadgraph dismiss {newer} {older}",
    ]


def _writing(method: Callable[..., Entry | Thread], **defaults: object) -> None:
    @command_for(method, defaults=defaults)
    def write(call: Call, **given: Any) -> None:
        show_written(call, method(call.memory, **given))


_writing(Memory.init_thread)
_writing(Memory.ack)
_writing(Memory.append_entry, title=REQUIRED)
_writing(Memory.handoff)
_writing(Memory.set_status)
_writing(Memory.set_ball)
_writing(Memory.rename)
plain_command(Memory.move, lambda entry: [f"{entry.entry_id} is in {entry.thread_topic}."])
plain_command(Memory.archive, lambda t: [f"{t.topic} is {'archived' if t.archived else 'back'}."])


@command_for(Memory.say)
def say(
    call: Call,
    title: Annotated[str | None, Option(help="One line that says what it is about.")] = None,
    body: Annotated[str | None, Option(help=f"The text, in markdown. {FROM_FILE_HELP}")] = None,
    **given: Any,
) -> None:
    """Add an entry, starting the thread if need be, and pass the ball to your counterpart.

    Without --body it opens $EDITOR. There the first line is the title, unless --title gives one.
    """
    if body is None and editor.is_available():
        with editor.edited("", has_title=title is None) as text:
            if title is None:
                title, _, rest = text.strip().partition("\n")
                title, text = re.sub(r"^#+\s+", "", title).strip(), rest.lstrip("\r\n") or title
            entry = call.memory.say(title=title, body=text, **given)
    elif title is None or body is None:
        missing = (name for name, value in (("title", title), ("body", body)) if value is None)
        raise lacking("say", missing)
    else:
        entry = call.memory.say(title=title, body=text_argument(body), **given)
    show_written(call, entry)


@command_for(Memory.edit, omit=["base"])
def edit(call: Call, entry_id: str, allow_secrets: bool, **given: Any) -> None:
    """Change an entry's text, in $EDITOR if no flag gives it. Its history keeps the earlier one."""
    if any(each is not None for each in given.values()) or not editor.is_available():
        entry = call.memory.edit(entry_id, allow_secrets=allow_secrets, **given)
    else:
        old = call.memory.read_entry(entry_id)
        with editor.edited(old.body) as text:
            if text == old.body:
                output.warn("Nothing was changed. An editor that returns at once needs its --wait.")
                call.show(old, lambda _: [])
                return
            entry = call.memory.edit(
                old.entry_id, body=text, base=old.body, allow_secrets=allow_secrets
            )
    call.show(entry, lambda _: [f"Saved {entry.entry_id} in {entry.thread_topic}."])


@command_for(Memory.link)
def link(call: Call, undo: bool, **given: Any) -> None:
    made = call.memory.link(undo=undo, **given)
    words = f"no longer {made.type.lower()}" if undo else made.type.lower()
    call.show(made, lambda _: [f"{made.source} {words} {made.target}"])


@command_for(Memory.dismiss)
def dismiss(call: Call, undo: bool, **given: Any) -> None:
    words = "is open for review with" if undo else "does not replace"
    made = call.memory.dismiss(undo=undo, **given)
    call.show(made, lambda _: [f"{made.source} {words} {made.target}"])


@command_for(Memory.review)
def review(call: Call, **given: Any) -> None:
    def lines(pair: Pair) -> Iterator[str]:
        for label, entry in (("Newer", pair.newer), ("Older", pair.older)):
            title, byline, *_ = output.entry_heading(entry)
            yield from (f"{label}: {title}", f"       {byline}")
        yield from _choices(pair.newer.entry_id, pair.older.entry_id)

    def on_screen(screen: Screen, found: Review) -> None:
        for pair in found.pairs:
            screen.heading(pair.newer)
            screen.heading(pair.older, title=f"On the same subject: {pair.older.title}")
            screen.plain(_choices(pair.newer.entry_id, pair.older.entry_id))

    found = call.memory.review(**given)
    call.show(found, lambda _: output.paragraphs(map(lines, found.pairs)), on_screen)
    summary = (
        f"{output.counted(found.total, 'open pair')}, found only by being on the same subject. "
        "Both decisions stand unless you link them."
    )
    output.warn(summary if found.total else "Nothing to review.")


@command_for(Memory.forget)
def forget(
    call: Call,
    target: str,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    if not yes:
        what = call.memory.forget(target, yes=False).note
        if not confirm(f"Forget {what} for good? If it was committed, git history keeps it."):
            output.warn("Nothing was forgotten. Answer y, or pass --yes.")
            raise fail()
    report = call.memory.forget(target)
    call.show(report, lambda _: [f"Forgot {', '.join(report.forgotten)}.", report.note])
