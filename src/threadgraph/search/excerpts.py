"""A passage of markdown, cut down to what bears on a query. Tables and code keep their lines."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from threadgraph.search.best_passage import share_of
from threadgraph.text import extracts, terms

_DIGIT = re.compile(r"\d")
_HAS_A_FIGURE = 0.15
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})")
_NO_WORDS = re.compile(r"[-=*_|:\s]*|\s*<!--.*-->\s*|\s*Spec: [\w-]+\s*")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_ITEM = re.compile(r"\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)+")
_BOLD = re.compile(r"(?<![\w*/])\*\*(?=[^\s*/])(.+?)(?<=[^\s*/])\*\*(?![\w*])")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+(?![a-z])|(?<=。)")


class Unit(NamedTuple):
    """A sentence, a heading, an item, a table's row or a line of code."""

    text: str
    is_a_line: bool = False
    above: str = ""
    """The table header or the heading that it cannot be read without."""


def units_of(passage: str, before: str = "", heading: str = "") -> list[Unit]:
    """Split a passage into units. The text `before` it may have opened a table or a code block."""
    earlier = before.splitlines()
    is_code = sum(bool(_FENCE.match(line)) for line in earlier) % 2 == 1
    header, units, prose = "", list[Unit](), ""
    for line in earlier:
        header = (header or _row(line)) if line.lstrip().startswith("|") else ""
    heading = _ended(heading, ":") if heading else ""

    def end_prose() -> None:
        if text := _BOLD.sub(r"\1", " ".join(prose.split())):
            sentences = _SENTENCE_END.split(_ended(text, "."))
            units.extend(Unit(each, above=heading) for each in sentences if each)

    for line in passage.splitlines():
        is_row, is_fence = line.lstrip().startswith("|"), _FENCE.match(line)
        item, titled = _ITEM.match(line), _HEADING.match(line)
        if not (is_code or is_row or item or titled or is_fence or _NO_WORDS.fullmatch(line)):
            prose += f" {line}"
            continue
        end_prose()
        prose, header = "", header if is_row else ""
        if is_fence:
            is_code = not is_code
        elif is_code:
            units += [Unit(line.rstrip(), is_a_line=True)] if line.strip() else []
        elif _NO_WORDS.fullmatch(line):
            continue
        elif titled:
            heading = _ended(line[titled.end() :], ":")
            units.append(Unit(heading))
        elif is_row:
            units.append(Unit(_row(line), is_a_line=True, above=header))
            header = header or _row(line)
        elif item:
            prose = ("> " if ">" in item[0] else "") + line[item.end() :]
    count = len(units)
    end_prose()
    # The passage may stop in the middle of its last sentence.
    if len(units) > count and not prose.rstrip().endswith("."):
        units[-1] = units[-1]._replace(text=units[-1].text.removesuffix("."))
    return units


def excerpt(
    units: list[Unit], idf: Mapping[str, float], length: int, *, wants_a_figure: bool = False
) -> str:
    """The run within `length` that has most of the question, or else the first."""
    shared = [idf.keys() & terms.terms(f"{unit.above} {unit.text}") for unit in units]
    total = sum(idf.values()) or 1
    own = [
        sum(idf[term] for term in sorted(found)) / total
        + (_HAS_A_FIGURE if wants_a_figure and found and _DIGIT.search(unit.text) else 0)
        for unit, found in zip(units, shared, strict=True)
    ]
    best, most = (0, 0), (-1.0, False)
    for start in range(len(units)):
        end, size = start + 1, len(units[start].above) + len(units[start].text)
        while end < len(units) and (size := size + 1 + len(units[end].text)) <= length:
            end += 1
        together = sum(idf[term] for term in sorted(set().union(*shared[start:end]))) / total
        # Among equals, start at the top, or else at a sentence that matches.
        score = round(together + max(own[start:end]), 6), start == 0 or bool(shared[start])
        if score > most:
            best, most = (start, end), score
    return _joined(units, *best, idf, length) if units else ""


def _joined(units: list[Unit], start: int, end: int, idf: Mapping[str, float], length: int) -> str:
    first, *rest = units[start:end]
    if len(first.text) > length:
        first = first._replace(text=_middle(first.text, idf, length))
    shown = [Unit(first.above, first.is_a_line)] if first.above else []
    follows_a_cut = start > 0 and not first.is_a_line and units[start - 1].text != first.above
    if follows_a_cut and not first.text.startswith("…"):
        shown.append(Unit("…"))
    shown += [first, *rest]
    if end < len(units) and not shown[-1].text.endswith("…"):
        shown.append(Unit("…"))
    return shown[0].text + "".join(
        ("\n  " if before.is_a_line or unit.is_a_line else " ") + unit.text
        for before, unit in pairwise(shown)
    )


def _middle(sentence: str, idf: Mapping[str, float], length: int) -> str:
    """The part of a very long sentence that has most of the question."""
    starts = [0, *(found.end() for found in re.finditer(", ", sentence[: -length // 2]))][:100]
    start = max(starts, key=lambda at: share_of(sentence[at : at + length], idf))
    return ("… " if start else "") + extracts.shorten(sentence[start:], length)


def _row(line: str) -> str:
    return " ".join(line.split())


def _ended(text: str, mark: str) -> str:
    text = text.strip()
    return text if text.rstrip("\"')*”").endswith((*".!?:;,。{",)) else text + mark
