"""Markdown for a terminal, with none of its words dropped."""

import io
import re
from collections.abc import Iterator
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table

# HTML, an image and a link's definition would otherwise vanish.
_PARSER = MarkdownIt("js-default").disable(["image", "reference"])
_WITHOUT_TABLES = MarkdownIt("js-default").disable(["image", "reference", "table"])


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
    if any(_overflows(text, block) for block in document.parsed if block.type == "table_open"):
        document.parsed = _WITHOUT_TABLES.parse(text)
    for block in document.parsed:
        block.children = block.children and [*_as_written(block.children)]
    colours = "standard" if has_colour else None
    console = Console(file=(out := io.StringIO()), width=width, color_system=colours)  # type: ignore[arg-type]
    console.print(document)
    return out.getvalue().strip("\n").split("\n")


def _overflows(text: str, table: Token) -> bool:
    """Tell whether a row has more cells than the header, as a table would drop those."""
    rows = re.split(r"\r\n?|\n", text)[slice(*table.map or (0, 0))]
    widths = [len(re.findall(r"(?<!\\)\|", row.strip("> \t").strip("|"))) for row in rows]
    return max(widths) > widths[1]


def _as_written(tokens: list[Token]) -> Iterator[Token]:
    """Keep line ends and emphasis marks: here `__init__` is a name, and `2*3*4` a product."""
    for token in tokens:
        if token.markup in ("_", "__", "*") and token.nesting:
            yield Token("text", "", 0, content=token.markup)
        else:
            yield Token("hardbreak", "br", 0) if token.type == "softbreak" else token
