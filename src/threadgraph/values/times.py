"""Instants: whole microseconds since 1970 in UTC, which the engine compares exactly."""

import re
import time
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache, partial
from typing import Any

from threadgraph.errors import InputError

SECOND = 1_000_000
DAY = 86_400 * SECOND

STANDARD = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)", re.ASCII)
"""The form that Watercooler reads. A timestamp in it is kept to the letter."""

_YEAR, _DAY, _MONTH = r"(?:19|20)\d\d", r"\d\d?(?:st|nd|rd|th|er)?", r"[^\W\d_]{3,12}"
_WRITTEN_DATE = (
    rf"(?<![\dA-Za-z])(?:{_YEAR} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d\d?[日일]?"
    rf"|{_YEAR}[-/. ]{_MONTH}[-/. ]\d\d?|\d\d?/{_YEAR}"
    rf"|\d\d?[-/.]\d\d?[-/.](?:{_YEAR}|\d\d)|{_YEAR}(?:[-/]\d\d|[01]\d[0-3]\d|年\d\d?月)"
    rf"|(?:{_DAY}\W{{1,2}}(?:of |de )?)?{_MONTH}\W{{1,3}}(?:de |{_DAY}\W{{1,2}})?{_YEAR}"
    rf"(?![-/.]\d| ?[年년])|\d\d?[-/][A-Za-z]{{3}}[-/]\d\d)(?!\d)"
)
_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs ru uk tr ja zh ko".split()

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
    """The timestamp in UTC. Other tools store theirs in any zone."""
    return to_text(parse(timestamp) or 0)


def to_the_second(timestamp: str) -> str:
    """The timestamp in UTC, to the second. Some Watercoolers read no other form in markdown."""
    is_utc = timestamp.endswith(("+00:00", "Z"))
    return f"{(timestamp if is_utc else in_utc(timestamp))[:19]}Z"


def to_the_minute(timestamp: str) -> str:
    return in_utc(timestamp)[:16].replace("T", " ")


def to_datetime(instant: int) -> datetime:
    return _EPOCH + instant * _MICROSECOND


def from_datetime(moment: datetime) -> int:
    """The instant of a datetime. One without a zone is UTC, so it is the same everywhere."""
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


def dates_in(text: str) -> list[str]:
    """The dates that a document's text holds, as they are written."""
    return [each for each in re.findall(_WRITTEN_DATE, text) if readings(each)]


@lru_cache(maxsize=4096)
def readings(written: str) -> dict[str, int]:
    """The days that one of `dates_in` can mean, by the order in which its numbers are read.

    So 3/4/2026 has "DMY" and "MDY". A date whose spelling leaves no doubt has only "".
    """
    with suppress(ValueError):
        return {"": from_datetime(datetime.fromisoformat(written))}
    if numbers := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)[-/.](\d+)", written):
        orders = ["DMY"] if numbers[2] == "." else ["DMY", "MDY"]
        orders += ["YMD"] if len(numbers[1]) == len(numbers[4]) == 2 else []
        # The library tries other orders when the one that it is given does not fit.
        days = ((order, _day(written, order)) for order in orders)
        return {
            order: from_datetime(day)
            for order, day in days
            if day and day.month == int(numbers[1 if order == "MDY" else 3])
        }
    day = _day(
        re.sub(r"^(\d{4})(\d\d)", r"\1-\2-", written), "YMD" if written[:4].isdigit() else "DMY"
    )
    return {"": from_datetime(day)} if day else {}


def agreed_orders(dates: Iterable[Collection[str]]) -> set[str]:
    """The orders of `readings` that fit all of one writer's dates."""
    doubtful = [set(orders) for orders in dates if any(orders)]
    return set.intersection(*doubtful) if doubtful else set()


def _day(written: str, order: str) -> datetime | None:
    import dateparser

    settings: Any = {
        "DATE_ORDER": order,
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
        "TIMEZONE": "UTC",
    }
    return dateparser.parse(written, languages=_LANGUAGES, settings=settings)


def _parse_loosely(text: str) -> datetime | None:
    """Read a timestamp that is not ISO 8601. Stored ids rest on this, so it must not change."""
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
    """Refuse a zone without an offset. The parser knows CET only on a machine that is in it."""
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
