"""The commands that serve HTTP and MCP, and look after the tokens."""

import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from threadgraph.api import settings
from threadgraph.api.memory import Memory
from threadgraph.cli import output
from threadgraph.cli.command import Call, command
from threadgraph.http.tokens import Grant, TokenFile, TokenList
from threadgraph.results.nodes import Result
from threadgraph.system import location
from threadgraph.system.address import STATE_FOLDER
from threadgraph.values import limits

if TYPE_CHECKING:
    from starlette.types import ASGIApp

_LOOPBACK = "127.0.0.1"
_SERVICE_PORT, _EXPLORER_PORT = 8765, 8766
_SECONDS_TO_OPEN = 30

TokensFile = Annotated[
    Path | None,
    Option(
        envvar="THREADGRAPH_TOKENS_FILE",
        help="Where token hashes are kept. Usually under ~/.local/share/threadgraph.",
    ),
]


class Listening(Result):
    url: str
    page: str
    """The explorer's address. Under `ui` it has the secret without which the page shows nothing."""


@command("serve", "", "--host 0.0.0.0 --port 8765 --allow-host memory.example.com")
def serve(
    call: Call,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = _LOOPBACK,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = _SERVICE_PORT,
    allow_host: Annotated[
        list[str] | None, Option(help="A name that clients call this server by. Repeat it.")
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Refuse writes, whatever the token.")
    ] = False,
    watercooler_names: Annotated[
        bool, Option("--watercooler-names", help="Offer MCP tools under Watercooler's names.")
    ] = False,
    tokens_file: TokensFile = None,
) -> None:
    """Serve the JSON API, MCP and the explorer over HTTP."""
    from threadgraph.http import access, app, logs, server

    tokens, address = (
        TokenFile(call.settings.threads_dir, tokens_file),
        server.ListeningAddress(host, port),
    )
    sites = access.Sites(on_loopback=address.is_loopback, names=allow_host or ())
    anyone = access.anonymous_grant(tokens, sites, call.tenant, notify=output.warn)
    callers = access.Callers(tokens, anyone, read_only=read_only)
    service = app.build(
        call.settings, sites=sites, callers=callers, watercooler_names=watercooler_names
    )
    logs.to_stderr(requests=True)
    _run(call, service, address.listen(), browse=False)


@command("ui", "", "--port 9000 --no-open")
def ui(
    call: Call,
    port: Annotated[
        int | None, Option(min=0, max=65535, help=f"Usually {_EXPLORER_PORT}, or else a free one.")
    ] = None,
    browse: Annotated[
        bool, Option("--open/--no-open", help="Open the page in a browser, from a terminal.")
    ] = True,
) -> None:
    """Explore decisions, files and threads in a browser. Only the printed address opens it."""
    from threadgraph.http import access, app, logs, server

    owner = access.Owner(call.tenant)
    service = app.build(call.settings, sites=access.Sites(on_loopback=True), callers=owner)
    address = server.ListeningAddress(_LOOPBACK, _EXPLORER_PORT if port is None else port)
    logs.to_stderr(requests=False)
    listener = address.listen(or_any_port=port is None)
    _run(call, service, listener, browse=browse and sys.stdout.isatty(), secret=owner.secret)


@command("create-token", "planner --write", "analyst --cypher --tenant acme")
def create_token(
    call: Call,
    name: Annotated[str, Argument(help="Whose it is. The log shows this name.")],
    write: Annotated[bool, Option("--write", help="Let it write as well as read.")] = False,
    cypher: Annotated[bool, Option("--cypher", help="Let it run read-only Cypher.")] = False,
    code: Annotated[bool, Option("--code", help="Let it read source code and diffs.")] = False,
    tokens_file: TokensFile = None,
) -> None:
    """Make a token for `serve`, bound to one tenant. It is shown only this once."""
    tokens = TokenFile(call.settings.threads_dir, tokens_file)
    grant = Grant(name=name, tenant=call.tenant, write=write, cypher=cypher, code=code)
    call.show(tokens.create(grant), lambda made: [made.token])
    output.warn(f"Keep it now: {tokens.path} holds only its hash.")


@command("list-tokens")
def list_tokens(call: Call, tokens_file: TokensFile = None) -> None:
    """Show the tokens of every tenant, and what each may do."""
    call.show(TokenFile(call.settings.threads_dir, tokens_file).listed(), _token_lines)


@command("revoke-token", "planner")
def revoke_token(
    call: Call,
    name: Annotated[str, Argument(help="The token's name.")],
    tokens_file: TokensFile = None,
) -> None:
    """End a token. A running server refuses it from the next request on."""
    tokens = TokenFile(call.settings.threads_dir, tokens_file)
    call.show(tokens.revoke(name), lambda token: [f"Revoked {token.name}."])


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


def _run(
    call: Call, service: "ASGIApp", listener: socket.socket, *, browse: bool, secret: str = ""
) -> None:
    from threadgraph.http import server

    running = server.HttpServer(service)
    running.stop_on_signals()
    url = server.url_of(listener)
    page = f"{url}/?secret={secret}" if secret else url
    call.show(Listening(url=url, page=page), lambda _: [f"Serving at {page} (Ctrl-C stops it)"])
    sys.stdout.flush()
    if browse:
        threading.Thread(
            target=_browse, args=[page, call.settings.threads_dir], daemon=True
        ).start()
    running.run([listener])


def _browse(page: str, threads_dir: Path) -> None:
    """Open the page through a private file, as other users can read a browser's command line."""
    import webbrowser

    state = threads_dir / STATE_FOLDER
    with tempfile.NamedTemporaryFile(
        "w", suffix=".html", dir=state if state.is_dir() else None
    ) as file:
        file.write(f'<meta http-equiv="refresh" content="0;url={page}">')
        file.flush()
        webbrowser.open(Path(file.name).as_uri())
        time.sleep(_SECONDS_TO_OPEN)


def _token_lines(found: TokenList) -> Iterator[str]:
    for token in found.tokens:
        grants = ["read", *(name for name in ("write", "cypher", "code") if getattr(token, name))]
        yield f"{token.name}  tenant {token.tenant}  {', '.join(grants)}  {token.created[:10]}"
    yield f"{output.counted(len(found.tokens), 'token')} in {found.file}"
