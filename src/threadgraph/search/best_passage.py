"""Which passage of an entry answers a question, and where in its document that stands."""

import re
from collections.abc import Mapping, Sequence

from threadgraph.results.nodes import Entry
from threadgraph.text import passages, terms

_HEADING = re.compile(
    r"^(?:#{1,6} +|={1,6} +|(?=.+\n[-=~^]{4,}$))(.+)|^\*\*([^*\n]{3,80})\*\*:?$", re.MULTILINE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_MEANING, _SENTENCE, _SECTION = 1.5, 0.5, 0.7
_READ_CLOSELY = 4


def best(body: str, idf: Mapping[str, float], cosines: Sequence[float]) -> str:
    """Chooses by words, section and meaning. `cosines` has one for each passage, or none."""
    found = passages.split(body)
    if len(found) == 1:
        return found[0]
    has_cosines, sections = len(cosines) == len(found), _sections(found)
    scores = [
        share_of(text, idf)
        + _SECTION * max(share_of(each, idf) for each in sections[at])
        + (_MEANING * cosines[at] if has_cosines else 0)
        for at, text in enumerate(found)
    ]
    leading = sorted(range(len(found)), key=lambda at: -scores[at])[:_READ_CLOSELY]
    for at in leading:
        scores[at] += _SENTENCE * max(share_of(e, idf) for e in _SENTENCE_END.split(found[at]))
    return found[max(leading, key=scores.__getitem__)]


def place_of(
    entry: Entry, passage: str, idf: Mapping[str, float]
) -> tuple[str, str | None, int | None]:
    """Returns the passage from its heading on, that heading, and the line that matches best."""
    if entry.source_line is None or (offset := entry.body.find(passage)) < 0:
        return passage, None, entry.source_line
    first, lines = entry.source_line + entry.body.count("\n", 0, offset), passage.split("\n")
    line = first + max(range(len(lines)), key=lambda at: share_of(lines[at], idf))
    headings = (each.partition(" ") for each in entry.source_headings)
    above = [(int(at), text) for at, _, text in headings if at.isdecimal() and int(at) <= line]
    start, section = above[-1] if above else (first, None)
    return "\n".join(lines[max(start - first, 0) :]), section, line


def share_of(text: str, idf: Mapping[str, float]) -> float:
    """The share of a question's terms that the text has, each counted by its rarity."""
    shared = sorted(idf.keys() & terms.terms(text))
    return sum(idf[term] for term in shared) / (sum(idf.values()) or 1)


def heading_before(body: str, passage: str) -> str:
    """The heading of the section that a passage starts in. Empty if it starts with its own."""
    start = body.find(passage)
    earlier = _HEADING.findall(body, 0, start) if start > 0 and not _HEADING.match(passage) else []
    return "".join(earlier[-1]) if earlier else ""


def _sections(found: Sequence[str]) -> list[list[str]]:
    """For each passage, the headings of the sections that it has text of."""
    sections, open_one = [], ""
    for text in found:
        own = ["".join(each) for each in _HEADING.findall(text)]
        sections.append(own if _HEADING.match(text) else [open_one, *own])
        open_one = sections[-1][-1]
    return sections
