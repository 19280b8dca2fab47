"""What every command shares: its common options, its Memory, and how it shows a result."""

import contextlib
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

import typer
from pydantic import BaseModel

from threadgraph import location, settings
from threadgraph.cli import output
from threadgraph.errors import InputError
from threadgraph.library import Memory
from threadgraph.mirror import files
from threadgraph.mirror.layout import DEFAULT_TENANT, Layout
from threadgraph.model import limits
from threadgraph.settings import Settings

_P = ParamSpec("_P")
_R = TypeVar("_R", bound=BaseModel)

_SETTINGS: dict[str, Any] = {
    "no_args_is_help": True,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}
app = typer.Typer(help="Shared memory for teams of people and coding agents.", **_SETTINGS)
baseline_graph = typer.Typer(help="The same commands, as Watercooler spells them.", **_SETTINGS)

progress = output.ProgressBar()
open_memories: dict[Settings, Memory] = {}
"""Oldest first. A warm runner keeps these, with their caches, from one command to the next."""
_MOST_KEPT = 4
_LIKE_A_FILE = re.compile(r"\S{1,200}\.\w{1,8}")


class Call:
    def __init__(self, threads_dir: Path | None, tenant: str, as_json: bool) -> None:
        self.threads_dir, self.tenant, self.as_json = threads_dir, tenant, as_json

    @cached_property
    def settings(self) -> Settings:
        return settings.load(self.threads_dir, tenant=self.tenant, notify=output.warn)

    @cached_property
    def memory(self) -> Memory:
        kept = open_memories.pop(self.settings, None)
        memory = kept or Memory(self.settings, notify=output.warn, progress=progress)
        open_memories[self.settings] = memory
        if len(open_memories) > _MOST_KEPT:
            open_memories.pop(next(iter(open_memories))).close()
        return memory

    def show(self, result: _R, as_text: Callable[[_R], Iterable[str]]) -> _R:
        progress.close()
        if self.as_json:
            output.print_json(result)
        else:
            output.print_lines(as_text(result))
        return result


def _common(name: str, kind: Any, default: object, *flags: str, **option: Any) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(*flags, **option)]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


_COMMON = [
    _common("threads_dir", Path | None, None, help="The store. Usually threads/ at the git root."),
    _common("tenant", str, DEFAULT_TENANT, help="Whose memory to use."),
    _common("as_json", bool, False, "--json", help="Print JSON."),
]


def command(
    name: str | None, *examples: str, baseline: str | None = None
) -> Callable[[Callable[Concatenate[Call, _P], None]], Callable[Concatenate[Call, _P], None]]:
    """Register a function under `name`, and under `baseline-graph` as `baseline`."""

    def register(
        function: Callable[Concatenate[Call, _P], None],
    ) -> Callable[Concatenate[Call, _P], None]:
        run: Callable[..., None] = function

        def invoke(
            *, threads_dir: Path | None, tenant: str, as_json: bool, **arguments: Any
        ) -> None:
            run(Call(threads_dir, tenant, as_json), **arguments)

        parameters = [*list(inspect.signature(function).parameters.values())[1:], *_COMMON]
        vars(invoke)["__signature__"] = inspect.Signature(parameters)
        invoke.__annotations__ = {each.name: each.annotation for each in parameters}
        invoke.__doc__ = function.__doc__
        for group, prefix, spelling in (
            (app, "", name),
            (baseline_graph, "baseline-graph ", baseline),
        ):
            if spelling:
                lines = [
                    f"  threadgraph {prefix}{spelling} {example}".rstrip()
                    for example in examples or [""]
                ]
                group.command(spelling, epilog="\n".join(["\b", "Example:", *lines]))(invoke)
        return function

    return register


def fail() -> typer.Exit:
    """For a command that has printed its result, and whose result is bad news."""
    return typer.Exit(1)


def text_argument(value: str, name: str = "body") -> str:
    """Literal text, except `-` for standard input and `@FILE` for a file that exists."""
    path = os.path.expanduser(value[1:]) if value.startswith("@") else ""
    if value != "-" and not (path and os.path.exists(path) and not os.path.isdir(path)):
        if _LIKE_A_FILE.fullmatch(path):
            output.warn(f"There is no file {path}, so the {name} is the text {value}.")
        return value
    # UTF-16 takes up to two bytes for each of UTF-8's.
    too_many = 2 * limits.BODY_BYTES + 8
    with _opened(path) as source:
        data = source.read(too_many)
    if len(data) == too_many:
        raise limits.oversized_body(name)
    text, first_bad_line = files.decode(data)
    if first_bad_line:
        raise InputError(
            f"Line {first_bad_line} of {path or 'the input'} is not UTF-8. Save it as UTF-8."
        )
    return text


@contextlib.contextmanager
def _opened(path: str) -> Iterator[Any]:
    try:
        with open(path, "rb") if path else contextlib.nullcontext(sys.stdin.buffer) as source:
            yield source
    except (OSError, AttributeError) as error:
        raise InputError(
            f"Cannot read {path or 'standard input'}: {getattr(error, 'strerror', 'it is closed')}."
        ) from error


def _complete_topic(context: typer.Context, incomplete: str) -> list[str]:
    """From the files alone, so that pressing Tab starts nothing."""
    given, tenant = (context.params.get(name) for name in ("threads_dir", "tenant"))
    root = Path(location.threads_dir(given and str(given), os.getcwd()))
    found = Layout(root, tenant or DEFAULT_TENANT).scan().threads
    return sorted(each.topic for each in found.values() if each.topic.startswith(incomplete))


Topic = Annotated[str, typer.Argument(help="The thread's name.", autocompletion=_complete_topic)]
NodeName = Annotated[
    str,
    typer.Argument(
        help="A topic, entry id, entity or file. A prefix such as thread: settles doubt.",
        autocompletion=_complete_topic,
    ),
]
Limit = Annotated[int | None, typer.Option(help="Show at most this many.")]
CodeBranch = Annotated[
    str | None, typer.Option(help="Only entries written on this git branch, or on none.")
]
AllowSecrets = Annotated[
    bool, typer.Option("--allow-secrets", help="Write it even if it looks like a credential.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")
]
