"""Registering commands, and what each gets: its options, a Memory, and a way to show results."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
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
from threadgraph.errors import InputError, ThreadgraphError
from threadgraph.settings import DEFAULT_TENANT, Settings
from threadgraph.system import address
from threadgraph.text.messages import spelled

_R = TypeVar("_R", bound=BaseModel)

_SETTINGS: dict[str, Any] = {
    "no_args_is_help": True,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}
_GROUPS = {
    "source": "Choose the documents and history that are read in place.",
    "baseline-graph": "The same commands, as Watercooler spells them.",
}

progress = output.ProgressBar()
open_memories: dict[Settings, Memory] = {}
"""A warm runner keeps these, with their caches, between commands. The oldest is first."""
_MOST_KEPT = 12
_commands: dict[str, "Command"] = {}
_THREADS_DIR_HELP = "The store. Usually threads/ at the git root."
_Handler = Callable[..., None]


class Call:
    def __init__(self, threads_dir: Path | None, tenant: str, as_json: bool) -> None:
        self.threads_dir, self.tenant, self.as_json = threads_dir, tenant, as_json
        self.is_a_person = True
        self.folder: str | None = None
        """The folder to work in, if it is not the current one."""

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
        """Print a result. A pipe gets `as_text`, as does a terminal if there is no `on_screen`."""
        progress.close()
        if self.as_json:
            output.print_json(result)
        elif not sys.stdout.isatty():
            output.print_lines(as_text(result))
        else:
            screen = Screen(self.memory.project_root)
            on_screen(screen, result) if on_screen else screen.plain(as_text(result))
            screen.show()
        return result


_COMMON = [
    parameters.parameter(name, Annotated[kind, typer.Option(flag, help=help)], default)
    for name, kind, flag, default, help in (
        ("threads_dir", Path | None, "--threads-dir", None, _THREADS_DIR_HELP),
        ("tenant", str, "--tenant", DEFAULT_TENANT, "Whose memory to use."),
        ("as_json", bool, "--json", False, "Print JSON."),
    )
]


def is_running(store: Settings) -> bool:
    return bool(store.url or address.look_up(str(store.threads_dir / address.STATE_FOLDER)))


def ask_for_a_runner(store: Settings) -> None:
    from threadgraph.launcher import runner

    with contextlib.suppress(ThreadgraphError):
        runner.request(store, "threadgraph.cli.worker")


@contextlib.contextmanager
def warming_up(store: Settings) -> Iterator[None]:
    """Have a runner load during a long command, so that the next one answers at once."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as meanwhile:
        if store.warm:
            meanwhile.submit(ask_for_a_runner, store)
        yield


@dataclass(frozen=True)
class Command:
    """A function that the command line can run, with its arguments and its help.

    The function's parameters that have a Typer annotation are its own arguments. It gets the
    verb's other arguments as keywords, apart from those in `omit`.
    """

    name: str
    """The name as it is typed, such as `say` or `source add`."""
    function: _Handler
    verb: Verb | None = None
    examples: Sequence[str] = ()
    omit: Collection[str] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The defaults that differ from the verb's. `REQUIRED` makes an option a needed one."""

    def add_to(self, group: typer.Typer) -> None:
        own = [
            each.replace(kind=each.KEYWORD_ONLY)
            for each in inspect.signature(self.function).parameters.values()
            if get_origin(each.annotation) is Annotated
        ]
        replaced = {*self.omit, *(each.name for each in own)}
        taken = [
            replace(each, default=self.defaults.get(each.name, each.default))
            for each in (self.verb.arguments.values() if self.verb else ())
            if each.name not in replaced
        ]
        needed = [a.name for a in taken if a.default is REQUIRED and not a.is_positional]

        def run(*, threads_dir: Path | None, tenant: str, as_json: bool, **given: Any) -> None:
            if missing := [each for each in needed if given[each] is None]:
                raise lacking(self.name, missing)
            for argument in taken:
                if given[argument.name] is None:
                    given[argument.name] = argument.default
                elif argument.name in parameters.FROM_FILE:
                    given[argument.name] = text_argument(given[argument.name], argument.name)
            self.function(Call(threads_dir, tenant, as_json), **given)

        declared = [*own, *map(parameters.from_argument, taken), *_COMMON]
        vars(run)["__signature__"] = inspect.Signature(declared)
        run.__annotations__ = {each.name: each.annotation for each in declared}
        help = self.function.__doc__ or (self.verb.summary if self.verb else "")
        if needed:
            help += f"\n\nNeeds {', '.join(map(parameters.flag_of, needed))}."
        examples = (self.verb.examples if self.verb else self.examples) or [""]
        lines = [f"  threadgraph {self.name} {example}".rstrip() for example in examples]
        epilog = "\n".join(["\b", "Example:", *lines])
        group.command(self.name.split()[-1], help=help, epilog=epilog)(run)


def command(name: str, *examples: str) -> Callable[[_Handler], _Handler]:
    """Register a command that is no verb. The function's parameters are its arguments."""

    def register(function: _Handler) -> _Handler:
        _commands[name] = Command(name, function, examples=examples)
        return function

    return register


def command_for(
    method: Callable[..., Any],
    *names: str,
    omit: Collection[str] = (),
    defaults: Mapping[str, Any] | None = None,
) -> Callable[[_Handler], _Handler]:
    """Register a function as a verb's command, under these names or else under the verb's."""
    verb = verb_of(method)

    def register(function: _Handler) -> _Handler:
        for name in names or [verb.command]:
            _commands[name] = Command(name, function, verb, omit=omit, defaults=defaults or {})
        return function

    return register


def plain_command(
    method: Callable[..., _R],
    as_text: Callable[[_R], Iterable[str]],
    *names: str,
    on_screen: Callable[[Screen, _R], None] | None = None,
) -> None:
    """Register a command that only calls its verb and shows the result."""

    @command_for(method, *names)
    def run(call: Call, **given: Any) -> None:
        call.show(method(call.memory, **given), as_text, on_screen)


def built(only: str | None) -> typer.Typer:
    """Build the program, with `only` that command if it exists: building them all is slow."""
    for verb in VERBS.values():
        # A verb needs no function of its own: its result is then printed as JSON.
        if verb.is_command and verb.command not in _commands:
            plain_command(verb.method, lambda found: [found.model_dump_json(indent=2)])
    if only in _commands and " " not in only:
        _commands[only].add_to(alone := typer.Typer(**_SETTINGS))
        return alone
    about = "Shared memory for teams of people and coding agents."
    app = typer.Typer(cls=GroupedHelp, help=about, **_SETTINGS)
    groups = {name: typer.Typer(help=help, **_SETTINGS) for name, help in _GROUPS.items()}
    for name, each in _commands.items():
        each.add_to(groups[name.split()[0]] if " " in name else app)
    for name, group in groups.items():
        app.add_typer(group, name=name)
    return app


def lacking(name: str, arguments: Iterable[str]) -> InputError:
    flags = " and ".join(map(parameters.flag_of, arguments))
    return InputError(f"{name} needs {flags}. See `threadgraph {name} --help`.")


def _warn(message: str) -> None:
    output.warn(spelled(message, parameters.spelling))


def fail() -> typer.Exit:
    """End with the status 1, after a command has printed a result that is bad news."""
    return typer.Exit(1)
