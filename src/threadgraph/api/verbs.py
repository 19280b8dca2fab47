"""Declaring a verb, once for every front end.

A verb is an ordinary method of `Memory`. Its signature gives the arguments, and its docstring
their help. The CLI, MCP and HTTP read both from here.
"""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import docstring_parser
from pydantic import BaseModel, Field, create_model

_F = TypeVar("_F", bound=Callable[..., Any])
_M = TypeVar("_M", bound=BaseModel)

Access = Literal["read", "write", "cypher", "local"]
"""The grant that a remote caller needs. A `local` verb is not served at all."""

LOCAL = "local"
"""Marks an argument that a remote caller may not give."""
FILE = "file"
LocalPath = Annotated[str | os.PathLike[str] | None, LOCAL, FILE]
REQUIRED = inspect.Parameter.empty


class Choices(tuple[str, ...]):
    """Marks the values that an argument takes. The library checks them."""


@dataclass(frozen=True, kw_only=True)
class Argument:
    name: str
    type: Any
    """As text or JSON gives it: the first member of a union."""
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
    def summary(self) -> str:
        return self._docstring.short_description or ""

    @property
    def result(self) -> Any:
        return self.method.__annotations__["return"]

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        helps = {each.arg_name.lstrip("*"): each.description for each in self._docstring.params}
        _, *parameters = inspect.signature(self.method).parameters.values()
        return {each.name: _argument(each, helps.get(each.name) or "") for each in parameters}

    def model(
        self,
        name: str,
        base: type[_M],
        *,
        omit: Collection[str] = (),
        refine: Mapping[str, object] | None = None,
    ) -> type[_M]:
        """`base` with the arguments that it lacks, for checking a remote caller's JSON.

        `refine` has more pydantic metadata, by argument.
        """
        fields: dict[str, Any] = {
            each.name: _field(each, (refine or {}).get(each.name))
            for each in self.arguments.values()
            if LOCAL not in each.marks and each.name not in (*omit, *base.model_fields)
        }
        return create_model(name, __base__=base, __doc__=base.__doc__, **fields)

    @cached_property
    def _docstring(self) -> docstring_parser.Docstring:
        return docstring_parser.parse(self.method.__doc__, docstring_parser.DocstringStyle.GOOGLE)


def verb(
    access: Access,
    *examples: str,
    paged: str | None = None,
    command: bool = True,
    tool: bool = False,
) -> Callable[[_F], _F]:
    """Declare a method as a verb. It is returned unchanged.

    Args:
        access: Who may call it over MCP and HTTP.
        *examples: Command lines, without the program's and the command's name.
        paged: The list in its result that MCP and HTTP give a page at a time.
        command: Whether it is a command.
        tool: Whether it is an MCP tool. Each costs an agent tokens in every conversation.
    """

    def declare(method: _F) -> _F:
        vars(method)["verb"] = Verb(method, access, examples, paged, command, tool)
        return method

    return declare


def verb_of(method: Callable[..., Any]) -> Verb:
    declared: Verb = vars(method)["verb"]
    return declared


def declared_in(classes: Iterable[type]) -> Iterator[Verb]:
    members = (member for each in classes for member in vars(each).values())
    return (verb_of(member) for member in members if hasattr(member, "verb"))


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
