"""Registering commands, and what each gets: its options, a Memory, and a way to show results."""

import contextlib
import gc
import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_origin

import typer
from pydantic import BaseModel

from threadgraph.api import settings
from threadgraph.api.memory import VERBS, Memory
from threadgraph.api.verbs import REQUIRED, Verb, verb_of
from threadgraph.cli import output, parameters
from threadgraph.cli.grouping import GroupedHelp
from threadgraph.cli.inputs import text_argument
from threadgraph.cli.screen import Screen
from threadgraph.daemon import address
from threadgraph.domain.messages import spelled
from threadgraph.domain.settings import DEFAULT_TENANT, Settings
from threadgraph.errors import InputError

_R = TypeVar("_R", bound=BaseModel)

_SETTINGS: dict[str, Any] = {
    "no_args_is_help": True,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}
app = typer.Typer(
    cls=GroupedHelp, help="Shared memory for teams of people and coding agents.", **_SETTINGS
)
baseline_graph = typer.Typer(help="The same commands, as Watercooler spells them.", **_SETTINGS)
source = typer.Typer(help="Choose the documents and history that are read in place.", **_SETTINGS)
GROUPS = {"source": source, "baseline-graph": baseline_graph}

progress = output.ProgressBar()
open_memories: dict[Settings, Memory] = {}
"""Oldest first. A warm runner keeps these, with their caches, from one command to the next."""
_MOST_KEPT = 12
_declared: dict[tuple[typer.Typer, str], Callable[[typer.Typer], None]] = {}
_THREADS_DIR_HELP = "The store. Usually threads/ at the git root."
_Handler = Callable[..., None]


class Call:
    def __init__(self, threads_dir: Path | None, tenant: str, as_json: bool) -> None:
        self.threads_dir, self.tenant, self.as_json = threads_dir, tenant, as_json
        self.is_a_person = True
        self.folder: str | None = None
        """To work in, if not the current one."""

    @cached_property
    def settings(self) -> Settings:
        found = settings.load(
            self.threads_dir, tenant=self.tenant, notify=_warn, code_path=self.folder
        )
        return replace(found, is_a_person=self.is_a_person)

    @cached_property
    def memory(self) -> Memory:
        kept = open_memories.pop(self.settings, None)
        memory = kept or Memory(self.settings, notify=_warn, progress=progress)
        open_memories[self.settings] = memory
        if len(open_memories) > _MOST_KEPT:
            open_memories.pop(next(iter(open_memories))).close()
        return memory

    def show(
        self,
        result: _R,
        as_text: Callable[[_R], Iterable[str]],
        on_screen: Callable[[Screen, _R], None] | None = None,
    ) -> _R:
        """`as_text` is for a pipe, and for a terminal too if there is no `on_screen`."""
        progress.close()
        if self.as_json:
            output.print_json(result)
        elif not sys.stdout.isatty():
            output.print_lines(as_text(result))
        else:
            with self.screen() as screen:
                on_screen(screen, result) if on_screen else screen.plain(as_text(result))
        return result

    @contextlib.contextmanager
    def screen(self) -> Iterator[Screen]:
        yield (screen := Screen(self.memory.project_root))
        screen.show()


_COMMON = [
    parameters.parameter(name, Annotated[kind, typer.Option(flag, help=help)], default)
    for name, kind, flag, default, help in (
        ("threads_dir", Path | None, "--threads-dir", None, _THREADS_DIR_HELP),
        ("tenant", str, "--tenant", DEFAULT_TENANT, "Whose memory to use."),
        ("as_json", bool, "--json", False, "Print JSON."),
    )
]


def close_stopped_memories() -> None:
    """Free the search index of each store whose daemon has ended."""
    for each in [*open_memories]:
        if not (each.url or address.look_up(str(each.threads_dir / address.STATE_FOLDER))):
            open_memories.pop(each).close()
            gc.collect()


def command(name: str, *examples: str) -> Callable[[_Handler], _Handler]:
    """Register a command that is no verb. The function's parameters are its arguments."""

    def register(function: _Handler) -> _Handler:
        help = function.__doc__ or ""
        _declared[app, name] = lambda to: _register(
            to, name, function, _own(function), help, examples
        )
        return function

    return register


def lacking(name: str, flags: Iterable[str]) -> InputError:
    return InputError(f"{name} needs {' and '.join(flags)}. See `threadgraph {name} --help`.")


def command_for(
    method: Callable[..., Any],
    *,
    omit: Collection[str] = (),
    needs: Collection[str] = (),
    baseline: str | None = None,
) -> Callable[[_Handler], _Handler]:
    """Register a function as a verb's command. It gets the verb's arguments as keywords.

    Args:
        method: The verb.
        omit: Arguments that the function replaces by annotated parameters of its own.
        needs: Options that the library may do without, and the command may not.
        baseline: Its name under `baseline-graph`, if it has one.
    """
    verb = verb_of(method)

    def register(function: _Handler) -> _Handler:
        add_verb(app, verb.command, verb, function, omit=omit, needs=needs)
        if baseline:
            add_verb(baseline_graph, baseline, verb, function, omit=omit, needs=needs)
        return function

    return register


def add_verb(
    group: typer.Typer,
    name: str,
    verb: Verb,
    function: _Handler,
    *,
    omit: Collection[str] = (),
    needs: Collection[str] = (),
    defaults: Mapping[str, Any] | None = None,
) -> None:
    _declared[group, name] = lambda to: _add_verb(to, name, verb, function, omit, needs, defaults)


def built(only: str | None) -> typer.Typer:
    """Making every command takes longer than most take to run, so one may be made alone."""
    for verb in VERBS.values():
        # A verb needs no function of its own: its result is then printed as an outline.
        if verb.is_command and (app, verb.command) not in _declared:
            add_verb(app, verb.command, verb, _outlining(verb))
    if add := _declared.get((app, only or "")):
        add(alone := typer.Typer(**_SETTINGS))
        return alone
    if not app.registered_commands:
        for (group, _), add in _declared.items():
            add(group)
        for name, group in GROUPS.items():
            app.add_typer(group, name=name)
    return app


def _add_verb(
    group: typer.Typer,
    name: str,
    verb: Verb,
    function: _Handler,
    omit: Collection[str],
    needs: Collection[str],
    defaults: Mapping[str, Any] | None,
) -> None:
    own = _own(function)
    replaced = {*omit, *(each.name for each in own)}
    taken = [each for each in verb.arguments.values() if each.name not in replaced]
    defaults = {each.name: each.default for each in taken} | dict(defaults or {})
    defaults |= dict.fromkeys(needs, REQUIRED)
    needed = [a.name for a in taken if defaults[a.name] is REQUIRED and not a.is_positional]

    def run(call: Call, **given: Any) -> None:
        if missing := [parameters.flags_of(each)[0] for each in needed if given[each] is None]:
            raise lacking(name, missing)
        for argument in taken:
            if given[argument.name] is None:
                given[argument.name] = argument.default
            elif argument.name in parameters.FROM_FILE:
                given[argument.name] = text_argument(given[argument.name], argument.name)
        function(call, **given)

    declared = own + [parameters.from_argument(each, defaults[each.name]) for each in taken]
    help = function.__doc__ or verb.summary
    if needed:
        help += f"\n\nNeeds {', '.join(parameters.flags_of(each)[0] for each in needed)}."
    _register(group, name, run, declared, help, verb.examples)


def _outlining(verb: Verb) -> _Handler:
    def run(call: Call, **given: Any) -> None:
        call.show(verb.method(call.memory, **given), output.outline)

    return run


def _own(function: _Handler) -> list[inspect.Parameter]:
    """Its parameters with a Typer annotation. Any others are the verb's."""
    return [
        parameters.parameter(each.name, each.annotation, each.default)
        for each in inspect.signature(function).parameters.values()
        if get_origin(each.annotation) is Annotated
    ]


def _register(
    group: typer.Typer,
    name: str,
    function: _Handler,
    declared: list[inspect.Parameter],
    help: str,
    examples: Sequence[str],
) -> None:
    def invoke(*, threads_dir: Path | None, tenant: str, as_json: bool, **given: Any) -> None:
        function(Call(threads_dir, tenant, as_json), **given)

    vars(invoke)["__signature__"] = inspect.Signature([*declared, *_COMMON])
    invoke.__annotations__ = {each.name: each.annotation for each in (*declared, *_COMMON)}
    typed = " ".join(["threadgraph", *(key for key in GROUPS if GROUPS[key] is group), name])
    lines = [f"  {typed} {example}".rstrip() for example in examples or [""]]
    group.command(name, help=help, epilog="\n".join(["\b", "Example:", *lines]))(invoke)


def _warn(message: str) -> None:
    output.warn(spelled(message, parameters.spelling))


def fail() -> typer.Exit:
    """For a command that has printed its result, and whose result is bad news."""
    return typer.Exit(1)
