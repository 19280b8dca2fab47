"""Instants: whole microseconds since 1970 in UTC, which the engine compares exactly."""

import re
import time
import warnings
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache, partial

from threadgraph.errors import InputError

SECOND = 1_000_000
DAY = 86_400 * SECOND

STANDARD = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)", re.ASCII)
"""The form that Watercooler reads. A timestamp in it is kept to the letter."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_AGE = re.compile(r"(\d{1,6})\s*(s|m|min|h|d|w|mo|y)", re.IGNORECASE)
_UNITS = {
    "s": SECOND,
    "m": 60 * SECOND,
    "min": 60 * SECOND,
    "h": 3600 * SECOND,
    "d": DAY,
    "w": 7 * DAY,
    "mo": 30 * DAY,
    "y": 365 * DAY,
}
_TIME_OF_DAY = re.compile(r"\d:\d|\dT\d|\d\s*[ap]m", re.IGNORECASE)

Moment = str | date | datetime


def now() -> int:
    return time.time_ns() // 1000


def to_text(instant: int) -> str:
    return to_datetime(instant).isoformat(timespec="microseconds")


def in_utc(timestamp: str) -> str:
    """For showing a part of it. Another tool's timestamp is kept in its own zone."""
    return to_text(parse(timestamp) or 0)


def to_the_second(timestamp: str) -> str:
    """The only form that every version of Watercooler reads in markdown."""
    is_utc = timestamp.endswith(("+00:00", "Z"))
    return f"{(timestamp if is_utc else in_utc(timestamp))[:19]}Z"


def to_the_minute(timestamp: str) -> str:
    return in_utc(timestamp)[:16].replace("T", " ")


def to_datetime(instant: int) -> datetime:
    return _EPOCH + instant * _MICROSECOND


def from_datetime(moment: datetime) -> int:
    """A time without a zone is UTC, so that it means the same on every machine."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MICROSECOND


@lru_cache(maxsize=4096)
def parse(text: str) -> int | None:
    """The instant that a text spells out in full, or None if it is no date or an ambiguous one."""
    try:
        moment: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_loosely(text)
    # The outermost years overflow when a zone or a microsecond is added.
    return from_datetime(moment) if moment and 1 < moment.year < 9999 else None


def _parse_loosely(text: str) -> datetime | None:
    if len(text) > 64 or not re.search(r"\d{4}", text):
        return None
    from dateutil import parser

    year_first = bool(re.match(r"\s*\d{4}", text))
    read = partial(parser.parse, text, tzinfos=_stated_offset)
    try:
        with warnings.catch_warnings(action="error"):
            # Two readings agree only if nothing came from the default and day and month are clear.
            first = read(default=datetime(2000, 1, 1))
            second = read(default=datetime(2004, 3, 3), dayfirst=not year_first)
        return first if first == second and from_datetime(first) else None
    except (ValueError, ArithmeticError, Warning):
        return None


def _stated_offset(zone: str | None, seconds: int | None) -> int | None:
    """Left to itself, the parser knows a name such as CET only on a machine that is there."""
    if zone and seconds is None:
        raise ValueError(zone)
    return seconds


def parse_bound(name: str, moment: Moment, *, end: bool) -> int:
    """One end of a time filter. A date without a time covers that whole day."""
    text = moment.strip() if isinstance(moment, str) else moment.isoformat()
    # A capital M is as likely to mean months as minutes.
    if (age := _AGE.fullmatch(text)) and age[2] != "M":
        return now() - int(age[1]) * _UNITS[age[2].lower()]
    days_back = {"today": 0, "yesterday": 1}.get(text.lower())
    instant = parse(text) if days_back is None else (now() // DAY - days_back) * DAY
    if instant is None:
        raise InputError(
            f"The {name} {text[:80]!r} is not a time, or is ambiguous. "
            "Use 2026-03-01, 2026-03-01T09:30:00Z or an age such as 30min, 7d or 3mo."
        )
    return instant + DAY - 1 if end and not _TIME_OF_DAY.search(text) else instant
