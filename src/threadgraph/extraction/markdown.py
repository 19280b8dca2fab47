"""The stretches of a markdown document in which its writer asserts something."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token as Block

from threadgraph.extraction.hedges import introduces_tentative
from threadgraph.extraction.tokens import tokenize

_LINE_BREAK = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w-]+:.*\n)(?:.*\n){0,50}?---\r?\n")
_DECISION_LABEL = re.compile(r"\W*(?:final )?(?:decisions?|decided|resolution)\W*", re.IGNORECASE)
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,80}\*\*:?")
_TICKED = re.compile(r"\[[xX]\] ")
_NO_SECTION = 7


class Paragraph(NamedTuple):
    start: int
    end: int
    under_decision: bool
    """It stands under 'Decision', so an imperative in it records a choice."""


def paragraphs(text: str) -> Iterator[Paragraph]:
    """Skips code, tables, quotations, unticked tasks, and sections or lists of plans."""
    front_matter = _FRONT_MATTER.match(text)
    body_start = front_matter.end() if front_matter else 0
    line_starts = [body_start, *(m.end() for m in _LINE_BREAK.finditer(text, body_start))]
    line_starts.append(len(text))
    blocks = _parser().parse(text[body_start:])
    tentative_section = _NO_SECTION
    under_decision = False
    skipping: Block | None = None
    lead_in = ""
    for index, block in enumerate(blocks):
        if skipping:
            skipping = None if block.level == skipping.level else skipping
        elif block.type in ("blockquote_open", "table_open") or (
            block.type.endswith("list_open") and _is_tentative(lead_in)
        ):
            skipping, lead_in = block, ""
        elif block.type == "list_item_close":
            lead_in = ""
        elif block.type == "inline" and block.map:
            opener, content = blocks[index - 1], block.content
            is_heading = opener.type == "heading_open"
            if is_heading:
                depth = int(opener.tag[1])
                if depth <= tentative_section:
                    tentative_section = depth if _is_tentative(content) else _NO_SECTION
            is_lead_in = content.rstrip("*").endswith(":") or _BOLD_LINE.fullmatch(content)
            lead_in = re.split(r"\n|\. ", content)[-1] if is_lead_in else ""
            if is_heading or is_lead_in:
                under_decision = bool(_DECISION_LABEL.fullmatch(content[:40]))
            if tentative_section == _NO_SECTION and not content.startswith("[ ]"):
                start, end = line_starts[block.map[0]], line_starts[block.map[1]]
                yield Paragraph(*_content_span(text, start, end, content), under_decision)


def _content_span(text: str, start: int, end: int, content: str) -> tuple[int, int]:
    """Where a block's own words lie within its lines, without bullets or heading marks."""
    first_line, last_line = content.partition("\n")[0], content.rpartition("\n")[2].strip()
    start = max(start, text.find(first_line, start, end))
    last = text.rfind(last_line, start, end)
    ticked = _TICKED.match(text, start)
    return ticked.end() if ticked else start, end if last < 0 else last + len(last_line)


def _is_tentative(label: str) -> bool:
    tokens = islice(tokenize(label[:400].lower().rstrip("*:")), 60)
    return bool(label) and introduces_tentative(list(tokens))


@cache
def _parser() -> MarkdownIt:
    # Blocks only: inline parsing loses source positions, and link definitions parse in
    # quadratic time.
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])
