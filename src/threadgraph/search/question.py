"""Reading a query: its terms, its quoted phrases, and any author or date that it names."""

import calendar
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from threadgraph.model import agents, times
from threadgraph.text import terms

_PHRASE = re.compile(r'"([^"]+)"|“([^”]+)”')
_NOBODY_IN_PARTICULAR = {"team", "unknown", "user", "agent", "system", "bot", "dashboard"}

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_DATES = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (
        rf"\b{_YEAR}-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?\b",
        rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
        rf"\b(?:in|during|of|last|early|late|mid|since)[ -]{_MONTH}",
        rf"\b(?:in|during|of|from) {_YEAR}",
    )
]
_RECENT = re.compile(r"\b(today|yesterday|(?:last|this|past) (?:week|month))\b", re.IGNORECASE)
_DAYS_BACK = {"today": 0, "yesterday": 1, "week": 7, "month": 31}


@dataclass
class Question:
    text: str
    """What is left to match by meaning."""
    terms: list[str]
    phrases: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    """The exact terms of the identifiers in it."""
    is_one_identifier: bool = False
    authors: list[str] = field(default_factory=list)
    """The agents that go by the first name in it."""
    name_terms: list[str] = field(default_factory=list)
    periods: list[tuple[int, int]] = field(default_factory=list)


def plain(query: str) -> Question:
    words = terms.words(query)
    identifiers = list(dict.fromkeys(filter(None, map(terms.exact_term, words))))
    phrases = [straight or curly for straight, curly in _PHRASE.findall(query)]
    return Question(
        text=query,
        terms=terms.query_terms(query),
        phrases=[phrase for phrase in phrases if terms.words(phrase)],
        identifiers=identifiers,
        is_one_identifier=len(words) == len(identifiers) == 1,
    )


def in_context(query: str, known_agents: Iterable[str], years: range, now: int) -> Question:
    """A name says whose entries to prefer, and tells little as a word: everyone addresses them."""
    question = plain(query)
    question.periods = _periods(query, years, now)
    by_name: dict[str, list[str]] = {}
    for agent in known_agents:
        name = agents.split_name(agent)[0].casefold()
        if len(name) > 1 and name not in _NOBODY_IN_PARTICULAR and name in query.casefold():
            by_name.setdefault(name, []).append(agent)
    if not by_name:
        return question
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./-])({names})(?:['’]s)?(?![\w/-]|\.\w)", re.IGNORECASE)
    named = [name.casefold() for name in pattern.findall(query)]
    rest = " ".join(pattern.sub(" ", query).split())
    if named and any(not terms.is_stop(term) for term in terms.terms(rest)):
        question.text = rest
        question.name_terms = [term for term in question.terms if term not in terms.terms(rest)]
    question.authors = by_name.get(named[0], []) if named else []
    return question


def has_phrases(question: Question, text: str) -> bool:
    spaced = f" {' '.join(_exact_words(text))} "
    folded = terms.fold(text)
    return all(
        f" {' '.join(_exact_words(phrase))} " in spaced
        or (not phrase.isascii() and terms.fold(phrase) in folded)
        for phrase in question.phrases
    )


def _exact_words(text: str) -> list[str]:
    return re.findall(r"\w+(?:\+\+|#)?", terms.fold(text))


def _periods(query: str, years: range, now: int) -> list[tuple[int, int]]:
    """The stretches of time that a query names. A date without a year is in any of the store's."""
    for pattern in _DATES:
        if found := pattern.search(query):
            parts = found.groupdict()
            candidates = [int(parts["year"])] if parts.get("year") else years[-20:]
            spans = (_span(year, parts.get("month"), parts.get("day")) for year in candidates)
            return [span for span in spans if span]
    if recent := _RECENT.search(query):
        *which, unit = recent[1].lower().split()
        days = _DAYS_BACK[unit] * (2 if which == ["last"] else 1)
        start = (now // times.DAY - days) * times.DAY
        return [(start, start + times.DAY if unit == "yesterday" else now)]
    return []


def _span(year: int, month: str | None, day: str | None) -> tuple[int, int] | None:
    number = (
        None
        if month is None
        else int(month)
        if month.isdigit()
        else _MONTHS.index(month[:3].lower()) + 1
    )
    try:
        start = times.from_datetime(datetime(year, number or 1, int(day or 1), tzinfo=UTC))
    except ValueError:
        return None
    days = 1 if day else calendar.monthrange(year, number)[1] if number else 366
    return start, start + days * times.DAY
