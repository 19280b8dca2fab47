"""The stretches of time that a query names, in English."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from threadgraph.values import times

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?\b", r"(?:19|20)\d\d\b"
_LEAD = r"(?P<lead>(?:on|in|during|of|last|early|late|mid|since|after|from|before|until|by)[ -])"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_COUNTS = dict(
    zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True)
)
_COUNTS |= {"a": 1, "an": 1, "a couple of": 2, "couple of": 2, "a few": 3, "few": 3}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>hour|day|week|month|year)"
# Each with the length of what it names, unless it has a unit.
_CALENDAR = (
    (rf"{_LEAD}?(?P<date>{_YEAR}-[01]\d-[0-3]\d)", "days"),
    (rf"{_LEAD}?(?P<date>{_YEAR}-[01]\d)", "months"),
    (rf"{_LEAD}?(?P<date>(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? ?{_YEAR})?)", "days"),
    (rf"{_LEAD}?(?P<date>{_MONTH},? (?:of )?{_YEAR})", "months"),
    (rf"{_LEAD}(?P<date>{_MONTH})", "months"),
    (rf"{_LEAD}(?P<date>{_YEAR})", "years"),
)
_RELATIVE = (
    rf"{_LEAD}?{_COUNT} {_UNIT}s? (?P<ago>ago)",
    rf"{_LEAD}?(?:the )?(?P<which>last|past|this) (?:{_COUNT} )?{_UNIT}s?",
    rf"{_LEAD}(?:last )?(?P<weekday>{'|'.join(_WEEKDAYS)})",
    rf"{_LEAD}?(?P<day>today|yesterday)",
)
_ASKS_HOW_IT_IS = re.compile(r"\b(?:does|is|are|how do)\b(?!.*ing\b)", re.IGNORECASE)
# Every pattern needs one of these, and most queries have none.
_SIGN_OF_TIME = re.compile(rf"\d|day|{_UNIT}|{_MONTH}", re.IGNORECASE)
_MOST_YEARS = 20


class Named(NamedTuple):
    periods: list[tuple[int, int]]
    rest: str
    """The query without the words that name them."""


def named_in(query: str, years: range, now: int) -> Named:
    """Find the period that a query names. A date without a year is in any of `years`."""
    if not _SIGN_OF_TIME.search(query):
        return Named([], query)
    moment = times.to_datetime(now)
    for found, spans in _readings(query, years[-_MOST_YEARS:], moment):
        if spans:
            lead = (found["lead"] or "").strip().lower()
            if lead in ("since", "after"):
                start = max((start for start, _ in spans if start <= moment), default=spans[0][0])
                spans = [(start, moment)]
            elif lead in ("before", "until", "by"):
                break  # Nearly everything is before, and it often names a deadline.
            periods = [(times.from_datetime(a), times.from_datetime(b)) for a, b in spans]
            return Named(periods, f"{query[: found.start()]} {query[found.end() :]}")
    return Named([], query)


def _readings(
    query: str, years: range, now: datetime
) -> Iterator[tuple[re.Match[str], list[tuple[datetime, datetime]]]]:
    for pattern, length in _CALENDAR:
        if found := re.search(rf"\b{pattern}(?!\w)", query, re.IGNORECASE | re.ASCII):
            from dateutil.relativedelta import relativedelta

            # "Protocol 2 may fail".
            is_a_verb = not found["lead"] and re.fullmatch(r"\d+ may|may \d+", found["date"])
            starts = () if is_a_verb else {_start(found["date"], year, now) for year in years}
            step = relativedelta(**{length: 1})  # type: ignore[arg-type]
            yield found, [(start, start + step) for start in sorted(filter(None, starts))]
    for pattern in _RELATIVE:
        if found := re.search(rf"\b{pattern}\b", query, re.IGNORECASE):
            # "How does it work today" asks about now, not about what was written today.
            means_now = found[0].lower() == "today" and _ASKS_HOW_IT_IS.search(query)
            yield found, [] if means_now else [_relative(found, now)]


def _start(date: str, year: int, now: datetime) -> datetime | None:
    from dateutil import parser

    try:
        return parser.parse(date, default=datetime(year, 1, 1, tzinfo=now.tzinfo))
    except (ValueError, OverflowError):
        return None


def _relative(found: re.Match[str], now: datetime) -> tuple[datetime, datetime]:
    from dateutil.relativedelta import relativedelta

    said = {name: text.lower() for name, text in found.groupdict().items() if text}
    today, day = now.replace(hour=0, minute=0, second=0, microsecond=0), timedelta(days=1)
    if "weekday" in said:
        back = (today.weekday() - _WEEKDAYS.index(said["weekday"])) % 7
        start = today - day * (back or (7 if "last" in found[0].lower() else 0))
        return start, start + day
    if "day" in said:
        start = today - day if said["day"] == "yesterday" else today
        return start, start + day
    count = _COUNTS.get(said.get("count", "one")) or int(said["count"])
    unit = relativedelta(**{f"{said['unit']}s": 1})  # type: ignore[arg-type]
    if "ago" in said:
        then = now - unit * count
        slack = max((then + unit - then) / 2, timedelta() if said["unit"] == "hour" else day / 2)
        return then - slack, then + slack
    # "Last week" may be the calendar's, which began up to two weeks ago.
    is_loose = said["which"] == "last" and "count" not in said and "the " not in found[0].lower()
    return today - unit * (2 if is_loose else count), now
