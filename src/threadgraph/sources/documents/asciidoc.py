"""AsciiDoc's outline, line by line. Python's parsers lack positions, or take a second a kB."""

import re

from threadgraph.sources.documents.outline import LONGEST_BLOCK, Element, PageOutline

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_FIELD = re.compile(r":([\w-]+): *(.*)")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```")
_ANCHOR = re.compile(r"\[(?:\[|#|id=)([\w-]+)")
_NO_PROSE = re.compile(r"//.*|\[.*\]|[=*_]{4,}|--|\+")
_ITEM = re.compile(r"[*.-]+ +")


def parse(text: str) -> PageOutline:
    found, closing, is_open = PageOutline(), "", False
    rows: list[list[str]] | None = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        was_open, is_open = is_open, False
        if closing:
            closing = "" if line == closing else closing
        elif _VERBATIM.fullmatch(line) or line.startswith("```"):
            closing = "```" if line.startswith("```") else line
        elif line.startswith("|==="):
            found.blocks += [Element(number, "", rows=tuple(_paired(rows)))] if rows else []
            rows = [] if rows is None else None
        elif rows is not None:
            rows += [[cell.strip() for cell in line.split("|")[1:]]] if "|" in line else []
        elif heading := _HEADING.fullmatch(line):
            found.blocks.append(Element(number, heading[2], len(heading[1])))
        elif labelled := _FIELD.fullmatch(line):
            found.blocks.append(Element(number, labelled[2], label=labelled[1]))
        elif not line or _NO_PROSE.fullmatch(line):
            found.anchors += _ANCHOR.findall(line)
        else:
            item, is_open = _ITEM.match(line), True
            if was_open and not item and len(text := found.blocks[-1].text) < LONGEST_BLOCK:
                found.blocks[-1] = found.blocks[-1]._replace(text=f"{text}\n{line}")
            else:
                found.blocks.append(Element(number, line[item.end() :] if item else line))
    return found


def _paired(rows: list[list[str]]) -> list[list[str]]:
    """A header table may have each cell on a line of its own."""
    if any(len(row) != 1 for row in rows):
        return rows
    return [label + value for label, value in zip(rows[::2], rows[1::2], strict=False)]
