"""Errors and warnings that name an argument, which each front end spells in its own way."""

from collections.abc import Callable
from typing import NamedTuple


class Arg(NamedTuple):
    """A verb's argument, by its name in the library."""

    name: str
    switched_on: bool = False
    """Whether the advice is to set it to true."""


Spelling = Callable[[Arg], str | None]
"""How a front end writes an argument. None if its callers cannot give that one."""


class SpellableText(str):
    """A message in the library's spelling, which keeps its parts for the other spellings."""

    parts: tuple[str | Arg, ...] = ()


def message(*parts: str | Arg) -> SpellableText:
    """Join a message. A nested one is advice, and is left out for callers who cannot take it."""
    made = SpellableText(_joined(parts, _as_keyword))
    made.parts = parts
    return made


def spelled(said: str | Exception, spelling: Spelling) -> str:
    text = said.args[0] if isinstance(said, Exception) and len(said.args) == 1 else said
    return _joined(text.parts, spelling) if isinstance(text, SpellableText) else str(said)


def as_json_key(argument: Arg) -> str:
    return f"`{argument.name}{'=true' if argument.switched_on else ''}`"


def _joined(parts: tuple[str | Arg, ...], spelling: Spelling) -> str:
    def text_of(part: str | Arg) -> str:
        if isinstance(part, SpellableText):
            applies = all(spelling(each) for each in part.parts if isinstance(each, Arg))
            return _joined(part.parts, spelling) if applies else ""
        return part if isinstance(part, str) else spelling(part) or _as_keyword(part)

    return "".join(map(text_of, parts))


def _as_keyword(argument: Arg) -> str:
    return f"`{argument.name}{'=True' if argument.switched_on else ''}`"
