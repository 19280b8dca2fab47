"""Gathering the warnings of one call, for a server whose callers share a store."""

import contextlib
from collections.abc import Iterator, Sequence
from contextvars import ContextVar

_MOST, _LONGEST = 3, 300
_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


@contextlib.contextmanager
def collected() -> Iterator[list[str]]:
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)


def note(message: str) -> None:
    if (heard := _heard.get()) is not None:
        heard.append(message)


def in_brief(heard: Sequence[str]) -> list[str]:
    """Short enough to ride along with any reply."""
    distinct = list(dict.fromkeys(heard))
    shown = [each if len(each) <= _LONGEST else f"{each[:_LONGEST]}…" for each in distinct[:_MOST]]
    more = len(distinct) - len(shown)
    return [*shown, f"And {more} more: `threadgraph check-health` lists faults."] if more else shown
