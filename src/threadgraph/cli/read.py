"""The commands that read threads."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from threadgraph.cli.frame import Call, CodeBranch, Limit, Topic, command
from threadgraph.cli.output import entry_heading, one_line, warn
from threadgraph.errors import InputError
from threadgraph.model.nodes import Entry, ThreadList, ThreadPage

Offset = Annotated[int, Option(help="Skip this many entries.")]


@command("list", "", "--status blocked", baseline="list-threads")
def list_threads(
    call: Call,
    open_only: Annotated[
        bool, Option("--open-only", help="Only those whose status is OPEN.")
    ] = False,
    closed: Annotated[bool, Option("--closed", help="Only those with any other status.")] = False,
    status: Annotated[str | None, Option(help="Only those with this status.")] = None,
    limit: Limit = None,
) -> None:
    """List threads, newest first: time, status, ball, NEW, title and path."""
    _show_threads(
        call,
        call.memory.list(open_only=open_only, closed=closed, status=status, limit=limit),
        "No threads found",
    )


@command("inbox", "--agent Claude")
def inbox(
    call: Call,
    agent: Annotated[str | None, Option(help="Whose inbox. By default, yours.")] = None,
    limit: Limit = None,
) -> None:
    """List the unclosed threads whose ball is yours."""
    _show_threads(
        call, call.memory.inbox(agent=agent, limit=limit), f"Nothing waits for {agent or 'you'}"
    )


@command("read", "api-design")
def read(
    call: Call,
    topic: Topic,
    offset: Offset = 0,
    limit: Limit = None,
    code_branch: CodeBranch = None,
) -> None:
    """Print a thread."""
    call.show(
        call.memory.read(topic, offset=offset, limit=limit, code_branch=code_branch), _thread_lines
    )


@command(None, "api-design", baseline="list-entries")
def list_entries(
    call: Call,
    topic: Topic,
    offset: Offset = 0,
    limit: Limit = None,
    code_branch: CodeBranch = None,
) -> None:
    """List a thread's entries, one a line."""
    page = call.memory.read(topic, offset=offset, limit=limit, code_branch=code_branch)
    rows = (
        (str(e.index), e.entry_id, e.timestamp, e.agent, e.entry_type, e.title)
        for e in page.entries
    )
    call.show(page, lambda _: ("\t".join(map(one_line, row)) for row in rows))


@command("read-entry", "01KD1PAST000000000000000AA --history", baseline="read-entry")
def read_entry(
    call: Call,
    entry: Annotated[str | None, Argument(help="The entry's id.")] = None,
    entry_id: Annotated[str | None, Option(help="The same, as a flag.")] = None,
    history: Annotated[bool, Option("--history", help="Also show earlier wordings.")] = False,
) -> None:
    """Print one entry."""
    if not (wanted := entry or entry_id):
        raise InputError("Give the entry's id. `threadgraph search` and `read` show ids.")
    call.show(call.memory.read_entry(wanted, history=history), _entry_lines)


def _entry_lines(entry: Entry) -> Iterator[str]:
    title, *about = entry_heading(entry)
    yield from (f"## {title}", *about, "", entry.body.rstrip("\n"))
    for version in reversed((entry.history or [])[:-1]):
        yield from ("", f"### Earlier wording, of {version.timestamp}: {one_line(version.title)}")
        yield from ("", version.body.rstrip("\n"))


def _thread_lines(page: ThreadPage) -> Iterator[str]:
    thread = page.thread
    yield f"# {one_line(thread.title)}"
    yield one_line(f"Topic: {thread.topic} · Status: {thread.status} · Ball: {thread.ball}")
    for entry in page.entries:
        yield from ("", *_entry_lines(entry))


def _show_threads(call: Call, found: ThreadList, if_none: str) -> None:
    root = call.memory.threads_dir

    def lines(listed: ThreadList) -> Iterator[str]:
        for each in listed.threads:
            news = "NEW" if each.has_news else ""
            cells = (each.last_updated, each.status, each.ball, news, each.title)
            yield "\t".join([*map(one_line, cells), f"{root}/{each.path or each.topic + '.md'}"])
        if not listed.threads:
            warn(f"{if_none} in {root}, for the tenant {call.memory.tenant}.")

    call.show(found, lines)
