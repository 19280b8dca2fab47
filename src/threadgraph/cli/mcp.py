"""The command that serves MCP."""

from pathlib import Path
from typing import Annotated

from typer import Option

from threadgraph.api import settings
from threadgraph.api.memory import Memory
from threadgraph.cli.command import Call, command
from threadgraph.daemon import location
from threadgraph.domain import limits


@command("mcp", "", "--agent Critic --read-only")
def mcp(
    call: Call,
    agent: Annotated[
        str | None,
        Option(
            help="Who signs a call that names no agent. By default, the client.",
            envvar=["THREADGRAPH_AGENT", "WATERCOOLER_AGENT"],
        ),
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Offer no tool that writes.")] = False,
    no_cypher: Annotated[bool, Option("--no-cypher", help="Leave out the cypher tool.")] = False,
    watercooler_names: Annotated[
        bool, Option("--watercooler-names", help="Name the tools as Watercooler does.")
    ] = False,
) -> None:
    """Serve an agent over MCP, on standard input and output."""
    from threadgraph.mcp import server, stdio

    def in_project(roots: list[Path]) -> Memory:
        call.folder = str(settings.project_among(roots))
        return call.memory

    limits.check_tenant(call.tenant)
    call.is_a_person = False
    built = server.build(
        call.memory if call.threads_dir or location.named_dir() else in_project,
        read_only=read_only,
        allow_cypher=not no_cypher,
        watercooler_names=watercooler_names,
        agent=limits.check_label("agent", agent) if agent else None,
    )
    stdio.serve(built)
