"""Printing. Results go to stdout, and progress and warnings to stderr."""

import csv
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.results.answers import Table
from threadgraph.results.nodes import Entry, Thread
from threadgraph.text.controls import inert, inert_json
from threadgraph.values import times

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_WIDEST_CELL = 80


def one_line(text: str) -> str:
    return " ".join(text.split())


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.write(inert("".join(f"{line}\n" for line in lines)))


def print_json(result: BaseModel) -> None:
    print_exactly(inert_json(result.model_dump_json(indent=2)) + "\n")


def print_exactly(text: str) -> None:
    """Print in UTF-8 whatever the locale, for a program to read."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))


def warn(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def paragraphs(blocks: Iterable[Iterable[str]]) -> Iterator[str]:
    """The lines of each block, with a blank one between blocks."""
    for place, block in enumerate(blocks):
        if place:
            yield ""
        yield from block


def entry_heading(entry: Entry, line: int | None = None) -> list[str]:
    """Give an entry's title, who wrote it, when and where, and any standing but current."""
    author = f"{entry.agent}, {entry.role}" if entry.role and not entry.source_kind else entry.agent
    when = times.to_the_minute(entry.timestamp)
    source = sources.location(entry.source_kind, entry.source_ref, line or entry.source_line)
    place = [source or entry.thread_topic, entry.entry_id]
    place = [entry.entry_id] if entry.source_kind == sources.COMMIT else place
    byline = " · ".join(
        [f"{sources.noun(entry.entry_type, entry.source_kind)} by {author}", when, *place]
    )
    lines = [
        one_line(entry.title) or (f"In {entry.thread_topic}" if source else "(untitled)"),
        one_line(byline),
    ]
    if entry.standing == standing.UNMERGED:
        branch = f"(written on {entry.code_branch})" if entry.code_branch else ""
        lines.append(one_line(f"Unmerged: not in this checkout {branch}"))
    elif mark := one_line(entry.standing_note):
        lines.append(mark[0].upper() + mark[1:])
    return lines


def thread_byline(thread: Thread) -> str:
    size = counted(thread.entry_count, "entry")
    return one_line(f"Thread {thread.topic} · {thread.status} · {size}")


def table_lines(table: Table) -> list[str]:
    rows = [table.columns, *([_shortened(cell(value)) for value in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def print_csv(table: Table) -> None:
    def safe(row: Sequence[Any]) -> list[str]:
        """A quote mark keeps a spreadsheet from running text that starts like a formula."""
        cells = [f"'{v}" if isinstance(v, str) and _FORMULA.match(v) else cell(v) for v in row]
        return [*map(inert, cells)]

    csv.writer(sys.stdout).writerows(map(safe, [table.columns, *table.rows]))


def cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _shortened(text: str) -> str:
    text = inert(one_line(text))
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 1]}…"


class ProgressBar:
    """A bar appears once a task has taken a moment. Without a terminal, a line does."""

    def __init__(self) -> None:
        self._label = ""
        self._next_line_at = 0.0
        self._bar: tuple[Progress, TaskID] | None = None

    def __call__(self, label: str, done: int, total: int) -> None:
        now = time.monotonic()
        if label != self._label or done >= total:
            self.close()
            self._label, self._next_line_at = label if done < total else "", now + 0.5
        elif self._bar:
            self._bar[0].update(self._bar[1], completed=done, total=total)
        elif now >= self._next_line_at and sys.stderr.isatty():
            self._open(label, done, total)
        elif now >= self._next_line_at:
            self._next_line_at = now + 5
            warn(f"{label}: {done:,} of {total:,}")

    def close(self) -> None:
        if self._bar:
            self._bar[0].stop()
        self._bar, self._label = None, ""

    def _open(self, label: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bar = bar, bar.add_task(label, completed=done, total=total)
        bar.start()
