"""Warnings and progress. A server collects the warnings of each call, as callers share a store."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

from threadgraph.text.messages import Spelling, spelled

Notify = Callable[[str], None]
"""A function that is called with each warning."""
Progress = Callable[[str, int, int], None]
"""A function that is called with what is being done, how much is done, and how much there is."""

_T = TypeVar("_T")
_ITEMS_A_REPORT = 100
_MOST, _LONGEST = 3, 300
_warnings: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


@contextlib.contextmanager
def collected() -> Iterator[list[str]]:
    warnings: list[str] = []
    token = _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _warnings.reset(token)


def reported(progress: Progress, label: str, items: Iterable[_T], total: int) -> Iterator[_T]:
    """The items, with progress told as they are taken. `total` may be too high."""
    for done, item in enumerate(items):
        if done % _ITEMS_A_REPORT == 0:
            progress(label, done, total)
        yield item
    progress(label, total, total)


def note(message: str) -> None:
    if (warnings := _warnings.get()) is not None:
        warnings.append(message)


def in_brief(warnings: Sequence[str], spelling: Spelling) -> list[str]:
    """The first few warnings, cut short enough to go with any reply."""
    distinct = list(dict.fromkeys(spelled(each, spelling) for each in warnings))
    shown = [each if len(each) <= _LONGEST else f"{each[:_LONGEST]}…" for each in distinct[:_MOST]]
    more = len(distinct) - len(shown)
    return [*shown, f"And {more} more: `threadgraph check-health` lists faults."] if more else shown
