"""Choosing what to recall within a number of tokens. Pure."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from threadgraph.results import recall_format
from threadgraph.results.answers import RecallItem
from threadgraph.text import terms

# Each kind first gets its share of the budget. What is left then goes to them in this order.
_SHARES = {"entry": 0.5, "lesson": 0.15, "episode": 0.1, "fact": 0.25}
_ALIKE = 0.9
_DENIAL = re.compile(r"n['’]t\b|\b(?:cannot|not|no|never)\b", re.IGNORECASE)


class RecallCandidate(NamedTuple):
    item: RecallItem
    gist: str
    """This is what it says, without who said it. Repeats are told by comparing these."""
    shorter: Iterable[str] = ()
    """These texts, longest first, stand in for it when there is little room. They are read once."""

    def forms(self) -> Iterator[RecallItem]:
        yield self.item
        yield from (self.item.model_copy(update={"text": text}) for text in self.shorter)


def within_budget(found: Mapping[str, Sequence[RecallCandidate]], budget: int) -> list[RecallItem]:
    """The best of each kind, in order, without repeats."""
    chosen: dict[str, list[RecallItem]] = {kind: [] for kind in recall_format.HEADINGS}
    waiting = _without_repeats(found)
    left = budget

    def take(kind: str, room: int, *, may_cut: bool) -> int:
        """Choose items of one kind while they fit the room. Returns the tokens spent."""
        spent = 0
        while waiting[kind]:
            heading = 0 if chosen[kind] else _cost(recall_format.HEADINGS[kind]) + 1
            forms = waiting[kind][0].forms() if may_cut else [waiting[kind][0].item]
            costs = ((form, heading + _cost(recall_format.line_of(form))) for form in forms)
            fitting = next(((form, cost) for form, cost in costs if spent + cost <= room), None)
            if fitting is None:
                break
            chosen[kind].append(fitting[0])
            spent += fitting[1]
            del waiting[kind][0]
        return spent

    for kind, share in _SHARES.items():
        left -= take(kind, int(budget * share), may_cut=False)
    # A kind whose best did not fit its share comes before more of the others.
    for kind in sorted(_SHARES, key=lambda kind: (bool(chosen[kind]), kind == "entry")):
        left -= take(kind, left, may_cut=True)
    return [item for items in chosen.values() for item in items]


def _without_repeats(
    found: Mapping[str, Sequence[RecallCandidate]],
) -> dict[str, list[RecallCandidate]]:
    """Drop each item that has the same words as a better one. Facts are distinct already."""
    kept: dict[str, list[RecallCandidate]] = {kind: [] for kind in recall_format.HEADINGS}
    said: list[_Words] = []
    for kind, distinct in kept.items():
        for candidate in found.get(kind, ()):
            words = _words_of(candidate.gist)
            if kind == "fact" or not any(_are_alike(words, earlier) for earlier in said):
                distinct.append(candidate)
                said.append(words)
    return kept


class _Words(NamedTuple):
    terms: frozenset[str]
    figures: frozenset[str]
    denials: int


def _words_of(gist: str) -> _Words:
    figures, denials = frozenset(re.findall(r"\d+", gist)), len(_DENIAL.findall(gist))
    return _Words(frozenset(terms.terms(gist)), figures, denials)


def _are_alike(one: _Words, other: _Words) -> bool:
    """Two texts are alike if they share nearly all words, and all figures and denials."""
    if (one.figures, one.denials) != (other.figures, other.denials):
        return False
    shared = len(one.terms & other.terms)
    return shared >= _ALIKE * (len(one.terms) + len(other.terms) - shared)


def _cost(line: str) -> int:
    return recall_format.count_tokens(line) + 1
