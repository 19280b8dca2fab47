"""Which passage of an entry answers a question: by its section, its sentences and its meaning."""

import re
from collections.abc import Mapping, Sequence

from threadgraph.domain.text import passages, terms

_HEADING = re.compile(
    r"^(?:#{1,6} +|={1,6} +|(?=.+\n[-=~^]{4,}$))(.+)|^\*\*([^*\n]{3,80})\*\*:?$", re.MULTILINE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_MEANING, _SENTENCE, _SECTION = 1.5, 0.5, 0.7
_READ_CLOSELY = 4


def best_first(body: str, idf: Mapping[str, float], cosines: Sequence[float]) -> list[str]:
    """The few best. `cosines` has one for each passage, or none."""
    found = passages.split(body)
    if len(found) == 1:
        return found
    has_cosines, sections = len(cosines) == len(found), _sections(found)
    scores = [
        share_of(text, idf)
        + _SECTION * max(share_of(each, idf) for each in sections[at])
        + (_MEANING * cosines[at] if has_cosines else 0)
        for at, text in enumerate(found)
    ]
    best = sorted(range(len(found)), key=lambda at: -scores[at])[:_READ_CLOSELY]
    for at in best:
        scores[at] += _SENTENCE * max(share_of(e, idf) for e in _SENTENCE_END.split(found[at]))
    return [found[at] for at in sorted(best, key=lambda at: -scores[at])]


def share_of(text: str, idf: Mapping[str, float]) -> float:
    """How much of a question the text has."""
    return sum(idf[term] for term in sorted(idf.keys() & terms.terms(text))) / (
        sum(idf.values()) or 1
    )


def heading_before(body: str, passage: str) -> str:
    """Of the section that a passage starts in, unless it starts with its own."""
    start = body.find(passage)
    earlier = _HEADING.findall(body, 0, start) if start > 0 and not _HEADING.match(passage) else []
    return "".join(earlier[-1]) if earlier else ""


def _sections(found: Sequence[str]) -> list[list[str]]:
    """For each passage, the headings of the sections that it has text of."""
    sections, open_one = [], ""
    for text in found:
        own = ["".join(each) for each in _HEADING.findall(text)]
        sections.append([open_one] * (not _HEADING.match(text)) + own)
        open_one = sections[-1][-1]
    return sections
