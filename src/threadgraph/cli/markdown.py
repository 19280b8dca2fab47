"""Markdown for a terminal, with none of its words dropped."""

import io
from collections.abc import Iterator
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table

# HTML, an image and a link's definition would otherwise vanish.
_PARSER = MarkdownIt("js-default").disable(["image", "reference"])


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "table_open": _Table,
        "heading_open": _Heading,
    }


def lines(text: str, width: int, *, has_colour: bool) -> list[str]:
    document = _Markdown("", code_theme="ansi_dark", hyperlinks=False)
    document.parsed = _PARSER.parse(text)
    for block in document.parsed:
        block.children = block.children and [*_as_written(block.children)]
    colours = "standard" if has_colour else None
    console = Console(file=(out := io.StringIO()), width=width, color_system=colours)  # type: ignore[arg-type]
    console.print(document)
    return out.getvalue().strip("\n").split("\n")


def _as_written(tokens: list[Token]) -> Iterator[Token]:
    """In an engineer's note `__init__` is a name, and a line's end is meant."""
    for token in tokens:
        if token.markup in ("_", "__") and token.nesting:
            yield Token("text", "", 0, content=token.markup)
        else:
            yield Token("hardbreak", "br", 0) if token.type == "softbreak" else token
