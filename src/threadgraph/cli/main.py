"""Running one command, and turning its errors into sentences and exit codes."""

import contextlib
import io
import os
import sys
from functools import lru_cache
from importlib import import_module
from typing import Annotated, Any

import typer

from threadgraph.cli import command, output, parameters
from threadgraph.errors import InputError, ThreadgraphError
from threadgraph.launcher import handover, paging
from threadgraph.text.messages import spelled
from threadgraph.version import __version__

_COMMAND_MODULES = (
    "sources status write read find agents check code facts graph store serve".split()
)
_PIPE_CLOSED = 141


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"threadgraph {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Shared memory for teams of people and coding agents.

    Every command takes --threads-dir, --tenant and --json after its name.
    """


@lru_cache(maxsize=128)
def program(only: str | None = None) -> Any:
    """Build the program, with just that command if there is one of that name."""
    for name in _COMMAND_MODULES:
        import_module(f"threadgraph.cli.{name}")
    app = command.built(only)
    app.callback()(_root)
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            program(*arguments[:1]).main(arguments, prog_name="threadgraph")
        finally:
            command.progress.close()
            sys.stdout.flush()
    except SystemExit as done:
        is_pipe_closed = isinstance(done.__context__, BrokenPipeError)
        return _quietly(_PIPE_CLOSED) if is_pipe_closed else int(done.code or 0)
    except BrokenPipeError:
        return _quietly(_PIPE_CLOSED)
    except KeyboardInterrupt:
        return handover.INTERRUPTED
    except ThreadgraphError as error:
        return _complain(
            error, spelled(error, parameters.spelling), 2 if isinstance(error, InputError) else 1
        )
    except OSError as error:
        return _complain(
            error, f"{error.filename or 'Input or output'}: {error.strerror or error}.", 1
        )
    except Exception as error:
        bug = f"{error!r}. This is a bug. THREADGRAPH_DEBUG=1 shows where it is."
        return _complain(error, bug, 1)
    return 0


def run_here(arguments: list[str]) -> int:
    """Run a command in this process. Then ask for a runner, so that the next one is quick."""
    status = run(arguments)
    if status != handover.INTERRUPTED and command.open_memories and handover.is_quick(arguments):
        settings = next(reversed(command.open_memories))
        if command.is_running(settings):
            with contextlib.suppress(KeyboardInterrupt):
                command.ask_for_a_runner(settings)
    if paged := paging.take():
        paging.show(paged)
    return status


def _complain(error: Exception, message: str, status: int) -> int:
    with contextlib.suppress(OSError):
        if os.environ.get("THREADGRAPH_DEBUG"):
            import traceback

            traceback.print_exception(error)
        output.warn(f"Error: {message}")
    return status


def _quietly(status: int) -> int:
    """Let go of the closed pipe, which Python would try once more on its way out."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    return status
