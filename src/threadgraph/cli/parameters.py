"""A verb's arguments as a command's, and how the command line spells them."""

import contextlib
import inspect
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from threadgraph.api.verbs import FILE, REQUIRED, Argument
from threadgraph.errors import ThreadgraphError
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.storage.mirror import formats
from threadgraph.storage.mirror.layout import Layout
from threadgraph.system import location
from threadgraph.text.messages import Arg

FROM_FILE = ("body", "note", "text")
"""These arguments also take @FILE and -."""
FROM_FILE_HELP = "@FILE reads a file and - reads standard input."
_NAME_A_THREAD = ("topic", "a", "b")
# These arguments have other flags than just their own name.
_FLAGS = {
    "entry_type": ("--entry-type", "--type"),
    "facts": ("--fact",),
    "output": ("--output", "-o"),
    "params": ("--param",),
    "retired": ("--retired", "--all"),
    "tags": ("--tag", "--tags"),
}


def flag_of(name: str) -> str:
    return _FLAGS[name][0] if name in _FLAGS else f"--{name.replace('_', '-')}"


def spelling(argument: Arg) -> str:
    return flag_of(argument.name)


def from_argument(argument: Argument) -> inspect.Parameter:
    """A required option is optional to Typer, so that the command can name all that are missing."""
    name, help, default = argument.name, argument.help, argument.default
    kind = Path if FILE in argument.marks else argument.type
    if name in FROM_FILE:
        help = f"{help} {FROM_FILE_HELP}"
    if argument.is_positional:
        complete = _complete_topic if name in _NAME_A_THREAD else None
        described: Any = typer.Argument(help=help, autocompletion=complete)
    else:
        help += " Repeat it for more." if kind == list[str] else ""
        described = typer.Option(*_FLAGS.get(name, [flag_of(name)]), help=help)
        default = None if default in (REQUIRED, ()) else default
    return parameter(name, Annotated[kind | None if default is None else kind, described], default)


def parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, keyword, default=default, annotation=annotation)


def _complete_topic(context: typer.Context, incomplete: str) -> list[str]:
    """Complete a topic from the files alone, so that pressing Tab starts nothing."""
    given, tenant = (context.params.get(name) for name in ("threads_dir", "tenant"))
    root = Path(location.threads_dir(given and str(given), os.getcwd()))
    layout = Layout(root, tenant or DEFAULT_TENANT)
    with contextlib.suppress(ThreadgraphError):
        formats.read(layout)
    found = layout.scan().threads
    return sorted(each.topic for each in found.values() if each.topic.startswith(incomplete))
