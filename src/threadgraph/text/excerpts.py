"""Choosing the sentences of a text that answer a question. Every answer that quotes uses this."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from threadgraph.text import causes, extracts, passages, prose, terms
from threadgraph.text.prose import Kind, Prose, Unit

USUAL_LENGTH = 600
GAP = "…"
_PASSAGES_READ = 4
_POINTS_BACK = re.compile(
    r"(?i:this|that|these|it|they|so|hence|thus|but|however|otherwise|instead|therefore)\b"
)
_DIGIT = re.compile(r"\d")
_MOST_RUNS, _SHORTEST, _SHORT_TITLE = 3, 5, 80

# What a sentence gains from each signal, where having all the question's words gains 1.
_PARAGRAPH, _SECTION, _MEANING = 0.5, 0.7, 1.5
_CAUSE, _CAUSE_IF_ASKED, _REASONS_SECTION = 0.15, 0.6, 0.3
_EARLY, _FIGURE, _BESIDE = 0.3, 0.15, 0.2
_IN_TITLE = 0.2
"""A word of the title counts this much, as it says what the whole text is about."""
_FAR_BEHIND, _POINTED = 0.7, 3


class Wanted(NamedTuple):
    """What a question is after."""

    shares: Mapping[str, float]
    """How much of the question each of its terms is."""
    reason: bool = True
    figure: bool = False

    def share_in(self, text: str) -> float:
        return sum(self.shares[term] for term in sorted(self.shares.keys() & terms.terms(text)))


class _Section(NamedTuple):
    headings: str
    match: float
    """The share of the question that its headings have and the title lacks."""
    gives_reasons: bool


def shares_by_rarity(idf: Mapping[str, float]) -> dict[str, float]:
    total = sum(idf.values()) or 1
    return {term: rarity / total for term, rarity in idf.items()}


class Excerpt:
    """`cosines` has the question's nearness to each of the body's passages, or is empty."""

    def __init__(self, title: str, body: str, wanted: Wanted, cosines: Sequence[float] = ()):
        self._title, self._body, self._wanted, self._prose = title, body, wanted, Prose(body)
        self.cosines, spans = cosines, passages.spans(body)
        fits = len(cosines) == len(spans)
        self._spans = dict(zip(spans, cosines if fits else [0] * len(spans), strict=True))
        if len(spans) > _PASSAGES_READ:
            spans = sorted(sorted(spans, key=self._promise, reverse=True)[:_PASSAGES_READ])
            self._spans = {span: self._spans[span] for span in spans}
        self.units: list[Unit] = []
        self._after_a_cut = set[int]()
        # A short title is shown whole wherever the excerpt is.
        seen = {*prose.split(title), f"{title}."} if len(title) <= _SHORT_TITLE else set()
        for start, end in _joined_spans(spans):
            self._after_a_cut.add(len(self.units))
            for unit in self._prose.units(start, end):
                if unit.is_prose and unit.text in seen:
                    self._after_a_cut.add(len(self.units))
                else:
                    self.units.append(unit)
                    seen.add(unit.text)

    @cached_property
    def start(self) -> int:
        """Where the paragraph with the best sentence starts."""
        return self.units[self._worths.index(max(self._worths))].start if self.units else 0

    @property
    def passage(self) -> str:
        """The passage with the best sentence, as it was written."""
        span = self._span_at(self.start if len(self._spans) > 1 else 0)
        return self._body[slice(*span)].strip()

    @property
    def section(self) -> str:
        return "".join(self._prose.headings_at(self.start)[-1:]) if self._prose.has_headings else ""

    def text(self, length: int = USUAL_LENGTH) -> str:
        """Rows and lines of code keep their lines."""
        chosen: Sequence[int] = range(len(self.units))
        is_plain = not self._prose.has_headings and all(each.is_prose for each in self.units)
        if not is_plain or sum(len(each.text) + 1 for each in self.units) > length:
            chosen = self.choose(length, chosen)
        if not (pieces := [*self.pieces(chosen, length)]):
            return extracts.shorten(self.passage or self._body, length)
        return pieces[0].text + "".join(
            ("\n  " if before.is_a_line or unit.is_a_line else _joint(before, unit)) + unit.text
            for before, unit in pairwise(pieces)
        )

    def choose(self, length: int, among: Sequence[int]) -> list[int]:
        """The places of the units to show: the best, and then more while there is room."""
        gains, chosen = {at: self._worths[at] for at in among}, set[int]()
        if not gains:
            return []
        best = max(gains, key=gains.__getitem__)
        # If the question names a section, such as an option, another's reason would mislead.
        named = {at: self._sections[self.units[at].start].match for at in among}
        gains = {at: gain for at, gain in gains.items() if named[at] >= named[best]}
        # The same holds for a paragraph that has several words that the title lacks.
        if (asked := self._asked_in[self.units[best].start]) >= _POINTED:
            is_near = {at: self._asked_in[self.units[at].start] >= asked / 2 for at in gains}
            gains = {at: gain for at, gain in gains.items() if is_near[at]}
        while gains and length > _SHORTEST:
            del gains[at := max(gains, key=gains.__getitem__)]
            # A unit that is too long by itself has no room with its context either.
            if chosen and at not in chosen and len(self.units[at].text) >= length:
                continue
            is_strong = self._worths[at] >= self._worths[best] - _FAR_BEHIND
            for group in ({*self._with_its_context(at)} - chosen, {at} - chosen):
                size = sum(len(self.units[each].text) + 1 for each in group)
                has_room = size <= length or (not chosen and len(group) == 1)
                if has_room and self._fits_in(group, chosen, is_strong=is_strong):
                    chosen, length = chosen | group, length - size
                    for beside in gains.keys() & {min(group, default=at) - 1, at + 1}:
                        gains[beside] += _BESIDE
                    break
        dangling = {e for e in chosen if self.units[e].text[-1] == ":" and e + 1 not in chosen}
        return sorted(chosen - dangling or chosen)

    def pieces(self, chosen: Sequence[int], length: int) -> Iterator[Unit]:
        """The chosen units, with a mark where something is left out between two of them."""
        header = ""
        for place, at in enumerate(chosen):
            unit = self.units[at]
            text = unit.text if len(unit.text) <= length else self._middle(unit.text, length)
            if unit.header not in ("", header):
                yield unit._replace(text=unit.header)
            header = unit.header or (unit.text if unit.kind is Kind.ROW else "")
            is_cut = place and (chosen[place - 1] != at - 1 or at in self._after_a_cut)
            yield unit._replace(text=f"{GAP} {text}" if is_cut and not unit.is_a_line else text)

    def _span_at(self, place: int) -> tuple[int, int]:
        return next(span for span in self._spans if place < span[1] or not span[1])

    def _promise(self, span: tuple[int, int]) -> float:
        """How likely a passage is to have the answer. Of a long text, only a few are read."""
        wanted, headings = self._wanted, self._prose.headings_in(*span)
        return (
            wanted.share_in(self._body[slice(*span)])
            + _SECTION * wanted.share_in(" ".join(headings[-2:]))
            + _MEANING * self._spans[span]
            + (_REASONS_SECTION if wanted.reason and any(map(causes.are_under, headings)) else 0)
        )

    @cached_property
    def _in_title(self) -> set[str]:
        return {*terms.terms(self._title)}

    @cached_property
    def _sections(self) -> dict[int, _Section]:
        """The section of each paragraph, by where that starts."""
        wanted, in_title = self._wanted, self._in_title

        @cache
        def section(headings: str) -> _Section:
            named = (wanted.shares.keys() & terms.terms(headings)) - in_title
            match = sum(wanted.shares[term] for term in sorted(named))
            return _Section(headings, match, wanted.reason and causes.are_under(headings))

        return {u.start: section(" ".join(self._prose.headings_at(u.start))) for u in self.units}

    @cached_property
    def _having(self) -> list[set[str]]:
        """The question's terms that each unit has."""
        return [self._wanted.shares.keys() & terms.terms(unit.text) for unit in self.units]

    @cached_property
    def _in_paragraph(self) -> dict[int, set[str]]:
        found = {unit.start: set[str]() for unit in self.units}
        for unit, having in zip(self.units, self._having, strict=True):
            found[unit.start] |= having
        return found

    @cached_property
    def _asked_in(self) -> dict[int, int]:
        """For each paragraph, how many of the question's terms it has and the title lacks."""
        return {at: len(found - self._in_title) for at, found in self._in_paragraph.items()}

    @cached_property
    def _worths(self) -> list[float]:
        wanted, units, in_title = self._wanted, self.units, self._in_title
        having, counts = self._having, Counter(chain.from_iterable(self._having))
        # A word that is in many sentences does not tell them apart.
        weights = {
            term: wanted.shares[term] * (_IN_TITLE if term in in_title else 1) / count**0.25
            for term, count in counts.items()
        }

        def match(found: set[str]) -> float:
            return min(sum(weights[term] for term in sorted(found)), 1)

        worths, places = [], Counter[str]()
        for unit, found in zip(units, having, strict=True):
            section = self._sections[unit.start]
            worth = match(found) + _PARAGRAPH * match(self._in_paragraph[unit.start])
            worth += _SECTION * section.match + _REASONS_SECTION * section.gives_reasons
            worth += _MEANING * self._spans[self._span_at(unit.start)]
            if unit.is_prose:
                worth += (_CAUSE_IF_ASKED if wanted.reason else _CAUSE) * causes.strength(unit.text)
                # A section tends to open with its point, and a message with the trouble.
                worth += _EARLY / (1 + places[section.headings] / 2)
                places[section.headings] += 1
            elif not found:
                worth -= _FAR_BEHIND
            if wanted.figure and found and _DIGIT.search(unit.text):
                worth += _FIGURE
            worths.append(worth)
        return worths

    def _with_its_context(self, at: int) -> Iterator[int]:
        """A unit, with the one that it points back to or the one that it announces."""
        units = self.units
        yield at
        if at and at not in self._after_a_cut and units[at - 1].is_prose:
            yield from [at - 1] if _POINTS_BACK.match(units[at].text) else []
        if units[at].text.endswith(":") and at + 1 < len(units):
            yield at + 1

    def _fits_in(self, group: set[int], chosen: set[int], *, is_strong: bool) -> bool:
        """Whether it goes on from what is chosen, or is worth a gap."""
        together = group | chosen
        runs, before = (sum(at - 1 not in each for at in each) for each in (together, chosen))
        is_template = all(self.units[at].kind is Kind.CHECKBOX for at in group)
        return (runs <= before and not is_template) or (is_strong and runs <= _MOST_RUNS)

    def _middle(self, sentence: str, length: int) -> str:
        """The part of a very long sentence that has most of the question."""
        starts = [0, *(found.end() for found in re.finditer(", ", sentence[: -length // 2]))][:100]
        start = max(starts, key=lambda at: self._wanted.share_in(sentence[at : at + length]))
        return (f"{GAP} " if start else "") + extracts.shorten(sentence[start:], length)


def _joined_spans(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    found = [spans[0]]
    for start, end in spans[1:]:
        found[-1:] = [(found[-1][0], end)] if found[-1][1] == start else [found[-1], (start, end)]
    return found


def _joint(before: Unit, unit: Unit) -> str:
    """An item or a paragraph may end without a mark."""
    has_ended = before.text.rstrip("\"')*”").endswith((*".!?:;,{", GAP))
    if before.text.endswith("。"):
        return ""
    return " " if has_ended or before.start == unit.start else ". "
