"""Putting the newest value first: a later text that gives another figure for the same thing. Pure.

It needs no word of change, so "is now", "went up to" and a bare new figure all count.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from threadgraph.text import cues, terms
from threadgraph.text.excerpts import Wanted
from threadgraph.values import patterns

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FIGURE = patterns.lazy(
    r"(?<![\w#/.,:-])(?:"
    rf"(?P<date>\d{{4}}-\d\d-\d\d|{_MONTH}\.? \d\d?(?!\d)|\d\d?(?:st|nd|rd|th)? {_MONTH}\b)"
    r"(?:,? \d{4})?"
    r"|(?P<time>\d\d?:\d\d|\d\d? ?[ap]\.?m\b)"
    r"|(?P<money>[$€£¥]\d+(?:\.\d+)?)"
    r"|(?P<share>\d+(?:\.\d+)?) ?(?:%|per ?cent)"
    r"|(?P<number>\d+(?:[.-]\d+)*)(?![a-z]*\d))"
)
_DIGIT = patterns.lazy(r"\d")
_UNITS = patterns.lazy(r"[ -]?[a-z]+(?: [a-z]+){0,2}")
_MEASURES = {
    unit: units
    for units in ("ms second minute min hour day week month year", "byte kb mb gb tb kib mib gib")
    for unit in terms.terms(units)
}
"""A value may change its unit too, as from 90 seconds to 2 minutes."""
_ENOUGH = 0.4
"""The share of the question that a sentence needs in order to speak of the same thing."""
_OF_THE_BEST = 0.6
_IF_CHANGED = 1.5
"""A sentence that tells of a change often names the thing in fewer words."""
JUST_ABOVE = 0.01


class Candidate(NamedTuple):
    instant: int
    score: float
    title: str
    sentences: Sequence[str]


class _Figure(NamedTuple):
    kind: str
    value: str
    units: frozenset[str] = frozenset()
    """The words right after a number, which say what it counts."""

    def is_like(self, other: "_Figure") -> bool:
        is_bare = not (self.units and other.units)
        return self.kind == other.kind and (is_bare or not self.units.isdisjoint(other.units))


class _Statement(NamedTuple):
    share: float
    tells_of_a_change: bool
    figures: list[_Figure]


def gains(question: str, wanted: Wanted, candidates: Sequence[Candidate]) -> list[float]:
    """What to add to each score, so that a new figure stands above those that came before it."""
    asked = {each.value for each in _figures(question)}
    said = [[*_statements(each, wanted, asked)] for each in candidates]
    least = max([_ENOUGH, *(_OF_THE_BEST * each.share for found in said for each in found)])
    scores = [each.score for each in candidates]
    earlier: list[tuple[int, _Figure]] = []
    for at in sorted(range(len(candidates)), key=lambda at: candidates[at].instant):
        known = {figure for _, figure in earlier}
        on_it = (each for each in said[at] if _is_on_the_subject(each, least, known))
        if statement := max(on_it, key=lambda each: each.share, default=None):
            new = [each for each in statement.figures if each.value not in {e.value for e in known}]
            outdated = [row for row, old in earlier if any(map(old.is_like, new))]
            scores[at] = max([scores[at], *(scores[each] + JUST_ABOVE for each in outdated)])
            earlier += [(at, each) for each in statement.figures]
    return [score - each.score for score, each in zip(scores, candidates, strict=True)]


def _is_on_the_subject(statement: _Statement, least: float, known: set[_Figure]) -> bool:
    """It has enough of the question's words, or it says that a known figure has changed."""
    if not statement.tells_of_a_change:
        return statement.share >= least
    return statement.share * _IF_CHANGED >= least or any(
        old.units and old.value == each.value and old.units & each.units
        for old in known
        for each in statement.figures
    )


def _statements(candidate: Candidate, wanted: Wanted, asked: set[str]) -> Iterator[_Statement]:
    """The sentences with a figure that the question does not have itself."""
    for sentence in (*candidate.sentences, candidate.title):
        if figures := [each for each in _figures(sentence) if each.value not in asked]:
            share = _share(wanted, f"{candidate.title} {sentence}")
            yield _Statement(share, cues.tells_of_a_change(sentence), figures)


def _share(wanted: Wanted, text: str) -> float:
    """By rarity or by number. A word that only the old text has is rare for that reason alone."""
    shared = sorted(wanted.shares.keys() & terms.terms(text))
    return max(
        sum(map(wanted.shares.__getitem__, shared)), len(shared) / max(len(wanted.shares), 1)
    )


def _figures(text: str) -> Iterator[_Figure]:
    if _DIGIT.search(text):
        for found in _FIGURE.finditer(plain := terms.respelt(text).lower()):
            kind, after = found.lastgroup or "", _UNITS.match(plain, found.end())
            words = terms.terms(after[0]) if after and kind == "number" else []
            units = takewhile(lambda term: not terms.is_stop(term), words)
            yield _Figure(kind, found[kind], frozenset(_MEASURES.get(e, e) for e in units))
