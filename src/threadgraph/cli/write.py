"""The commands that write to threads."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from threadgraph.cli import output
from threadgraph.cli.frame import AllowSecrets, Call, Topic, command, fail, text_argument
from threadgraph.errors import InputError
from threadgraph.library.write import DEFAULT_ROLE, HANDOFF_ROLE
from threadgraph.model.nodes import Entry, Thread

_BODY_HELP = "The text. @FILE reads a file and - reads standard input."
_ROLE_HELP = "Usually planner, critic, implementer, tester, pm or scribe."
_AGENT_HELP = "Who writes, as Name or 'Name (tag)'. THREADGRAPH_AGENT sets the default."

Agent = Annotated[str | None, Option(help=_AGENT_HELP)]
Role = Annotated[str, Option(help=_ROLE_HELP)]
Type = Annotated[
    str, Option("--type", "--entry-type", help="Usually Note, Plan, Decision, PR or Closure.")
]
Status = Annotated[str | None, Option(help="Give the thread this status.")]
Ball = Annotated[str | None, Option(help="Give the ball to this agent.")]
AgentsFile = Annotated[Path | None, Option(help="JSON that names agents and their counterparts.")]
EntryId = Annotated[str | None, Option(help="An id of your own, which makes a repeat harmless.")]


def _show_written(call: Call, result: Entry | Thread) -> None:
    """As in Watercooler, the text is the path of the thread's markdown."""

    def path(written: Entry | Thread) -> list[str]:
        topic = written.thread_topic if isinstance(written, Entry) else written.topic
        if isinstance(written, Entry) and sys.stderr.isatty():
            place = f", the first in {topic}" if written.index == 0 else ""
            output.warn(f"Wrote entry {written.entry_id}{place}.")
        return [str(call.memory.markdown_path(topic))]

    call.show(result, path)


@command("init-thread", "api-design --title 'API design'")
def init_thread(
    call: Call,
    topic: Topic,
    title: Annotated[str | None, Option(help="By default, the topic with spaces.")] = None,
    status: Status = None,
    ball: Ball = None,
    allow_secrets: AllowSecrets = False,
) -> None:
    """Start a thread. One that exists is left as it is."""
    _show_written(
        call,
        call.memory.init_thread(
            topic, title=title, status=status, ball=ball, allow_secrets=allow_secrets
        ),
    )


def _entry_command(name: str, needed: tuple[str, ...], description: str, *examples: str) -> None:
    """say, ack and append-entry take the same flags, and differ in which of them are needed."""

    def write(
        call: Call,
        topic: Topic,
        title: Annotated[
            str | None, Option(help="One line that says what the entry is about.")
        ] = None,
        body: Annotated[str | None, Option(help=_BODY_HELP)] = None,
        agent: Agent = None,
        role: Annotated[str | None, Option(help=_ROLE_HELP)] = None,
        entry_type: Type = "Note",
        status: Status = None,
        ball: Ball = None,
        agents_file: AgentsFile = None,
        entry_id: EntryId = None,
        allow_secrets: AllowSecrets = False,
    ) -> None:
        given = {"title": title, "body": body, "agent": agent, "role": role}
        if missing := [f"--{flag}" for flag in needed if given[flag] is None]:
            raise InputError(
                f"{name} needs {' and '.join(missing)}. See `threadgraph {name} --help`."
            )
        entry = getattr(call.memory, name.replace("-", "_"))(
            topic,
            title=title,
            body=body and text_argument(body),
            agent=agent,
            role=DEFAULT_ROLE if role is None else role,
            entry_type=entry_type,
            status=status,
            ball=ball,
            agents_file=agents_file,
            entry_id=entry_id,
            allow_secrets=allow_secrets,
        )
        _show_written(call, entry)

    write.__doc__ = f"{description}\n\nNeeds --{', --'.join(needed)}." if needed else description
    command(name, *examples)(write)


_entry_command(
    "say",
    ("title", "body"),
    "Add an entry, and pass the ball to your counterpart.",
    "api-design --type Decision --title 'Use GraphQL' --body 'Mobile needs fewer round trips.'",
    "api-design --title 'Load test' --body @results.md",
)
_entry_command("ack", (), "Acknowledge a thread, and leave the ball where it is.", "api-design")
_entry_command(
    "append-entry",
    ("title", "body", "agent", "role"),
    "Add an entry, and leave the ball where it is.",
    "api-design --agent Claude --role critic --title Review --body 'Paging is missing.'",
)


@command("handoff", "api-design --note 'Ready for review.'", "api-design --to Claude")
def handoff(
    call: Call,
    topic: Topic,
    note: Annotated[str | None, Option(help=_BODY_HELP)] = None,
    to: Annotated[
        str | None, Option(help="Who gets the ball. By default, its holder's counterpart.")
    ] = None,
    agent: Agent = None,
    role: Role = HANDOFF_ROLE,
    agents_file: AgentsFile = None,
    entry_id: EntryId = None,
    allow_secrets: AllowSecrets = False,
) -> None:
    """Pass the ball, with a note that says so."""
    entry = call.memory.handoff(
        topic,
        note=note and text_argument(note, "note"),
        to=to,
        agent=agent,
        role=role,
        agents_file=agents_file,
        entry_id=entry_id,
        allow_secrets=allow_secrets,
    )
    _show_written(call, entry)


@command("set-status", "api-design closed")
def set_status(
    call: Call,
    topic: Topic,
    status: Annotated[str, Argument(help="Such as open, blocked or closed.")],
) -> None:
    """Change a thread's status."""
    _show_written(call, call.memory.set_status(topic, status))


@command("set-ball", "api-design Claude")
def set_ball(
    call: Call, topic: Topic, ball: Annotated[str, Argument(help="Whose turn it is.")]
) -> None:
    """Give a thread's ball to someone."""
    _show_written(call, call.memory.set_ball(topic, ball))


@command("link", "01KD2NEW0000000000000000AA supersedes 01KD1PAST000000000000000AA")
def link(
    call: Call,
    a: Annotated[str, Argument(help="An entry's id.")],
    relation: Annotated[str, Argument(help="supersedes or references.")],
    b: Annotated[str, Argument(help="An entry's id, or for references also a topic.")],
    undo: Annotated[
        bool, Option("--undo", help="Remove the edge, also one that the entry's text made.")
    ] = False,
) -> None:
    """Record that one entry supersedes or references another."""
    call.show(
        call.memory.link(a, relation, b, undo=undo),
        lambda made: [f"{made.source} {'no longer ' * undo}{made.type.lower()} {made.target}"],
    )


@command("forget", "01KD1PAST000000000000000AA", "thread:old-credentials --yes")
def forget(
    call: Call,
    target: Annotated[str, Argument(help="A topic, or the id of an entry, episode or lesson.")],
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Remove text for good: from graph, mirror, summaries, facts and caches."""
    if not yes:
        what = output.inert(call.memory.forget(target, yes=False).note)
        print(
            f"Forget {what} for good? Git history keeps it. [y/N] ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        if sys.stdin is None or sys.stdin.readline().strip().lower() not in ("y", "yes"):
            output.warn("Nothing was forgotten. Answer y, or pass --yes.")
            raise fail()
    call.show(
        call.memory.forget(target),
        lambda report: [f"Forgot {', '.join(report.forgotten)}.", report.note],
    )
