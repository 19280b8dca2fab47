"""The commands that read threads."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option

from threadgraph.api.memory import Memory
from threadgraph.cli import views
from threadgraph.cli.command import Call, command_for, plain_command
from threadgraph.cli.output import entry_heading, one_line, warn
from threadgraph.errors import InputError
from threadgraph.results.nodes import Entry, ThreadList, ThreadPage


@command_for(Memory.list, "list", "baseline-graph list-threads")
def list_threads(call: Call, **given: Any) -> None:
    """List threads, newest first: time, status, ball, NEW, title and path."""
    _show_threads(call, call.memory.list(**given), "No threads found")


@command_for(Memory.inbox)
def inbox(call: Call, agent: str | None, **given: Any) -> None:
    found = call.memory.inbox(agent=agent, **given)
    _show_threads(call, found, f"Nothing waits for {agent or 'you'}")


@command_for(Memory.decisions)
def decisions(call: Call, **given: Any) -> None:
    found = call.memory.decisions(**given)
    rows = (
        (e.entry.entry_id, e.entry.timestamp, e.entry.standing, e.area, e.entry.title or e.gist)
        for e in found.decisions
    )
    call.show(found, lambda _: ("\t".join(map(one_line, row)) for row in rows), views.decisions)
    if not (found.total or call.as_json):
        none = "is on record" if given["retired"] else "stands, and --retired shows any others"
        warn(f"No decision {none}. `threadgraph say TOPIC --type Decision` writes one.")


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


plain_command(Memory.read, _thread_lines, on_screen=views.thread)


@command_for(Memory.read, "baseline-graph list-entries")
def list_entries(call: Call, **given: Any) -> None:
    """List a thread's entries, one a line."""
    page = call.memory.read(**given)
    rows = (
        (str(e.index), e.entry_id, e.timestamp, e.agent, e.entry_type, e.title)
        for e in page.entries
    )
    call.show(page, lambda _: ("\t".join(map(one_line, row)) for row in rows))


@command_for(Memory.read_entry, "read-entry", "baseline-graph read-entry")
def read_entry(
    call: Call,
    entry: Annotated[str | None, Argument(help="The entry's id.")] = None,
    entry_id: Annotated[str | None, Option(help="The same, as a flag.")] = None,
    **given: Any,
) -> None:
    if not (wanted := entry or entry_id):
        raise InputError("Give the entry's id. `threadgraph search` and `read` show ids.")
    call.show(call.memory.read_entry(wanted, **given), _entry_lines, views.entry)


def _show_threads(call: Call, found: ThreadList, if_none: str) -> None:
    root = call.memory.threads_dir

    def lines(listed: ThreadList) -> Iterator[str]:
        for each in listed.threads:
            news = "NEW" if each.has_news else ""
            cells = (each.last_updated, each.status, each.ball, news, each.title)
            path = f"{root}/{each.path or each.topic + '.md'}"
            is_local = each.source_kind and not each.path
            yield "\t".join([*map(one_line, cells), each.topic if is_local else path])

    call.show(found, lines, views.threads)
    if not (found.threads or call.as_json):
        warn(f"{if_none} in {root}, for the tenant {call.memory.tenant}.")
