"""The commands for coding agents."""

import json
import sys
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.cli.command import Call, command, command_for
from threadgraph.cli.write import show_written
from threadgraph.errors import InputError
from threadgraph.launcher import hook_log, hooking
from threadgraph.system.address import STATE_FOLDER


@command_for(Memory.brief)
def brief(call: Call, **given: Any) -> None:
    call.show(call.memory.brief(**given), lambda found: [found.text])


@command_for(Memory.share)
def share(call: Call, **given: Any) -> None:
    show_written(call, call.memory.share(**given))


@command("hook", "--client claude")
def hook(
    call: Call, client: Annotated[str, Option(help="claude, codex, cursor or gemini.")] = ""
) -> None:
    """Answer a coding agent's event on standard input. `init` sets it up. It always exits 0."""
    from threadgraph.agents import events

    try:
        event = json.loads(sys.stdin.buffer.read())
        call.folder = hooking.project_of(events.parse(client, event).folder, client) or None
    except (ValueError, RecursionError, InputError) as error:
        problem = str(error) if isinstance(error, InputError) else "The event is not valid JSON."
        hook_log.add(str(call.settings.threads_dir / STATE_FOLDER), "", "", problem=problem)
        return
    call.memory.hook(event, client=client, send=lambda reply: print(reply, flush=True))
