"""Declaring a verb, once for every front end.

A verb is an ordinary method of `Memory`. Its signature gives the arguments, and its docstring
their help, apart from what `shared_help` has. The CLI, MCP and HTTP read both from here.
"""

import inspect
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, Field, create_model

from threadgraph.api.shared_help import SHARED_HELP

_F = TypeVar("_F", bound=Callable[..., Any])
_M = TypeVar("_M", bound=BaseModel)

Access = Literal["read", "write", "cypher", "code", "local"]
"""The grant that a remote caller needs. A `local` verb is not served at all."""

LOCAL = "local"
"""Marks an argument that a remote caller may not give."""
FILE = "file"
"""Marks an argument that names a file or a folder."""
LocalPath = Annotated[str | os.PathLike[str] | None, LOCAL, FILE]
REQUIRED = inspect.Parameter.empty
_ARGUMENT_HELP = re.compile(r"^    \*?(\w+): (.+(?:\n {8}.+)*)", re.MULTILINE)


class Choices(tuple[str, ...]):
    """Marks the values that an argument takes. The library checks them."""


@dataclass(frozen=True, kw_only=True)
class Argument:
    name: str
    type: Any
    """The type in which text or JSON gives the argument. Of a union, it is the first member."""
    default: Any
    help: str
    is_positional: bool
    marks: Sequence[object]

    @property
    def choices(self) -> Sequence[str]:
        return next((mark for mark in self.marks if isinstance(mark, Choices)), ())


@dataclass(frozen=True)
class Verb:
    method: Callable[..., Any]
    summary: str
    helps: Mapping[str, str]
    access: Access
    examples: Sequence[str]
    paged: str | None
    is_command: bool
    is_tool: bool

    @property
    def name(self) -> str:
        return self.method.__name__.rstrip("_")

    @property
    def command(self) -> str:
        return self.name.replace("_", "-")

    @property
    def result(self) -> Any:
        return self.method.__annotations__["return"]

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        _, *parameters = inspect.signature(self.method).parameters.values()
        return {each.name: _argument(each, self.helps[each.name]) for each in parameters}

    def model(
        self,
        name: str,
        base: type[_M],
        *,
        omit: Collection[str] = (),
        refine: Mapping[str, object] | None = None,
    ) -> type[_M]:
        """Make the model that checks a remote caller's JSON: `base`, with the arguments it lacks.

        `refine` has more pydantic metadata, by argument.
        """
        fields: dict[str, Any] = {
            each.name: _field(each, (refine or {}).get(each.name))
            for each in self.arguments.values()
            if LOCAL not in each.marks and each.name not in (*omit, *base.model_fields)
        }
        return create_model(name, __base__=base, __doc__=base.__doc__, **fields)


def verb(
    access: Access,
    *examples: str,
    paged: str | None = None,
    command: bool = True,
    tool: bool = False,
) -> Callable[[_F], _F]:
    """Declare a method as a verb. Its docstring gets the shared help, so `help()` shows that.

    Args:
        access: Who may call it over MCP and HTTP.
        *examples: Command lines, without the program's and the command's name.
        paged: The list in its result that MCP and HTTP give a page at a time.
        command: Whether it is a command.
        tool: Whether it is an MCP tool. Each costs an agent tokens in every conversation.
    """

    def declare(method: _F) -> _F:
        about, _, own = inspect.cleandoc(method.__doc__ or "").partition("\n\nArgs:\n")
        known = SHARED_HELP | dict(_ARGUMENT_HELP.findall(own))
        _, *names = inspect.signature(method).parameters
        helps = {name: known.get(name, "") for name in names}
        lines = [f"    {name}: {help}" for name, help in helps.items()]
        method.__doc__ = "\n".join([about, "", "Args:", *lines]) if lines else about
        summary = about.partition("\n")[0]
        vars(method)["verb"] = Verb(method, summary, helps, access, examples, paged, command, tool)
        return method

    return declare


def verb_of(method: Callable[..., Any]) -> Verb:
    declared: Verb = vars(method)["verb"]
    return declared


def _argument(parameter: inspect.Parameter, help: str) -> Argument:
    kind, marks = parameter.annotation, []
    if get_origin(kind) is Annotated:
        kind, *marks = get_args(kind)
    if get_origin(kind) in (Union, UnionType):
        kind = next(member for member in get_args(kind) if member is not NoneType)
    if get_origin(kind) is Sequence or parameter.kind is parameter.VAR_POSITIONAL:
        kind = list[str]
    elif get_origin(kind) is Mapping:
        kind = dict[str, Any]
    return Argument(
        name=parameter.name,
        type=kind,
        default=parameter.default,
        help=" ".join(help.split()),
        is_positional=parameter.kind is not parameter.KEYWORD_ONLY,
        marks=marks,
    )


def _field(argument: Argument, metadata: object) -> tuple[Any, Any]:
    kind, default = argument.type, argument.default
    if argument.choices:
        kind = Annotated[kind, Field(json_schema_extra={"enum": list(argument.choices)})]
    if metadata:
        kind = Annotated[kind, metadata]
    field = Field(... if default is REQUIRED else default, description=argument.help)
    return kind | None if default is None else kind, field
