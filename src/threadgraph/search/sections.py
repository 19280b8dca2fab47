"""Where in a document a passage stands: its heading, and the line to open."""

from collections.abc import Mapping
from typing import NamedTuple

from threadgraph.domain.nodes import Entry
from threadgraph.domain.text import terms


class Place(NamedTuple):
    passage: str
    """From its heading on, if that is inside it."""
    section: str | None
    line: int | None


def place_of(entry: Entry, passage: str, idf: Mapping[str, float]) -> Place:
    """The line is the one that has most of the question's words."""
    if entry.source_line is None or (offset := entry.body.find(passage)) < 0:
        return Place(passage, None, entry.source_line)
    first, lines = entry.source_line + entry.body.count("\n", 0, offset), passage.split("\n")
    scores = [sum(idf[term] for term in sorted(idf.keys() & terms.terms(line))) for line in lines]
    line = first + scores.index(max(scores))
    headings = (each.partition(" ") for each in entry.source_headings)
    above = [(int(at), text) for at, _, text in headings if at.isdecimal() and int(at) <= line]
    start, section = above[-1] if above else (first, None)
    return Place("\n".join(lines[max(start - first, 0) :]), section, line)
