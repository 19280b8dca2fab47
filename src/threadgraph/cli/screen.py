"""Output for a person at a terminal: fitted to its width, in colour, and paged if it is long."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from threadgraph.cli.output import counted, one_line
from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.launcher import paging
from threadgraph.results.nodes import Entry
from threadgraph.text import terms
from threadgraph.text.controls import inert
from threadgraph.values import times

Cell = str | tuple[str, str]
"""A table's cell is a text, perhaps with its style."""

STANDING_STYLES = dict.fromkeys(standing.ALL, "yellow") | dict.fromkeys(standing.DEAD, "red")
STANDING_STYLES[standing.CURRENT] = "green"
_WIDEST_PROSE = 100
_NARROWEST_COLUMN = 6
_WORD = re.compile(r"\w+")
_UNITS = (("day", times.DAY), ("hour", 3600 * times.SECOND), ("minute", 60 * times.SECOND))
_DAYS_AS_AN_AGE = 30


class Screen:
    def __init__(self, root: Path) -> None:
        """`root` is what a document's path starts from."""
        self._root, self._lines = root, list[str]()
        self.width, self._height = shutil.get_terminal_size()
        self._has_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def plain(self, lines: Iterable[str]) -> None:
        self._lines += inert("\n".join(lines)).splitlines()

    def prose(self, text: str, style: str = "", *, indent: int = 0, query: str = "") -> None:
        """Add wrapped text, in which the query's words stand out in any of their forms."""
        wanted = set(terms.query_terms(query))

        def marked(word: re.Match[str]) -> str:
            is_match = not wanted.isdisjoint(terms.terms(word[0]))
            return (
                self._paint(word[0], "bold yellow") + self._opening(style) if is_match else word[0]
            )

        for line in self._wrapped(inert(one_line(text)).split(), " ", indent):
            shown = _WORD.sub(marked, " ".join(line)) if wanted else " ".join(line)
            self._lines.append(" " * indent + self._paint(shown, style))

    def heading(
        self, entry: Entry, *, title: str = "", line: int | None = None, query: str = ""
    ) -> None:
        """Add an entry's title, who wrote it, when and where, and any standing but current."""
        self.gap()
        self.prose(title or entry.title or f"In {entry.thread_topic}", "bold", query=query)
        place = sources.location(entry.source_kind, entry.source_ref, line or entry.source_line)
        parts = {
            f"{sources.noun(entry.entry_type, entry.source_kind)} by {entry.agent}": "dim",
            ago(entry.timestamp): "dim",
            place or entry.thread_topic: f"cyan {self._link(entry, line)}",
        } | ({} if entry.source_kind == sources.COMMIT else {entry.entry_id: "dim"})
        styles = {inert(one_line(text)): style for text, style in parts.items()}
        for row in self._wrapped(list(styles), " · ", 2):
            self._lines.append("  " + " · ".join(self._paint(e, styles.get(e, "dim")) for e in row))
        if note := entry.standing_note:
            self.prose(note[0].upper() + note[1:], STANDING_STYLES[entry.standing], indent=2)

    def markdown(self, text: str) -> None:
        from threadgraph.cli import markdown

        self.gap()
        width = min(self.width, _WIDEST_PROSE) - 2
        rendered = markdown.lines(inert(text), width, has_colour=self._has_colour)
        self._lines += [f"  {line}".rstrip() for line in rendered]

    def table(
        self, columns: Sequence[str], rows: Iterable[Sequence[Cell]], *, whole: int = 0
    ) -> None:
        """The widest columns are cut until it fits, the first `whole` only if need be."""
        styled = [[(each, "dim") for each in columns]]
        styled += [[(e, "") if isinstance(e, str) else e for e in row] for row in rows]
        cells = [[(inert(one_line(text[:1000])), style) for text, style in row] for row in styled]
        widths = [max(cell_len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        for first, least in ((whole, 2 * _NARROWEST_COLUMN), (0, 1)):
            while (
                sum(widths) + 2 * len(widths) - 2 > self.width
                and max(widths[first:], default=0) > least
            ):
                widths[widths.index(max(widths[first:]), first)] -= 1
        for row in cells:
            fitted = (
                self._paint(_cut(text, width), style) + " " * (width - cell_len(text))
                for (text, style), width in zip(row, widths, strict=True)
            )
            self._lines.append("  ".join(fitted).rstrip())

    def show(self) -> None:
        text = "".join(f"{line}\n" for line in self._lines)
        if len(self._lines) >= self._height and paging.command():
            paging.waiting.append(text.encode(sys.stdout.encoding, "backslashreplace"))
        else:
            sys.stdout.write(text)

    def _wrapped(self, words: Sequence[str], gap: str, indent: int) -> list[list[str]]:
        """A word that is too long gets a line of its own, so that it can still be copied."""
        rows, room = list[list[str]](), 0
        for word in words:
            if (room := room - len(gap) - cell_len(word)) < 0:
                rows.append([])
                room = min(self.width, _WIDEST_PROSE) - indent - cell_len(word)
            rows[-1].append(word)
        return rows

    def _paint(self, text: str, style: str) -> str:
        if not (self._has_colour and style and text):
            return text
        from rich.color import ColorSystem
        from rich.style import Style

        return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)

    def _opening(self, style: str) -> str:
        return self._paint("\0", style).partition("\0")[0]

    def _link(self, entry: Entry, line: int | None) -> str:
        ref, line = entry.source_ref or "", line or entry.source_line
        if entry.source_kind == sources.DOCUMENT:
            return f"link {(self._root / ref).as_uri()}" + (f"#{line}" if line else "")
        return f"link {ref}" if re.fullmatch(r"https://[!-~]+", ref) else ""


def ago(timestamp: str) -> str:
    """Say how long ago that was, or after a month give the day in this machine's zone."""
    instant = times.parse(timestamp) or 0
    age = times.now() - instant
    if not -60 * times.SECOND < age < _DAYS_AS_AN_AGE * times.DAY:
        return time.strftime("%Y-%m-%d", time.localtime(instant // times.SECOND))
    count, unit = next(((age // size, name) for name, size in _UNITS if age >= size), (0, ""))
    return f"{counted(count, unit)} ago" if count else "just now"


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
