"""The stretches of a markdown document in which its writer asserts something."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from markdown_it.token import Token as Block

from threadgraph.facts.extraction.hedges import introduces_tentative
from threadgraph.facts.extraction.tokens import tokenize
from threadgraph.text import code_spans

_LINE_BREAK = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(r"---\r?\n(?:[\w-]+:.*\n)(?:.*\n){0,50}?---\r?\n")
_DECISION_LABEL = re.compile(r"\W*(?:final )?(?:decisions?|decided|resolution)\W*", re.IGNORECASE)
DECIDING = re.compile(
    r"[\W\d]*(?:the )?(?:decision(?: outcome)?|proposal|solution)\W*\Z", re.IGNORECASE
)
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,80}\*\*:?")
_TICKED = re.compile(r"\[[xX]\] ")
_NO_SECTION = 7
_MOST_ITEMS = 12
_BLOCKS_AN_ITEM = 5  # Its text, and the opening and closing of item and paragraph.


class Paragraph(NamedTuple):
    start: int
    end: int
    under_decision: bool
    """It stands under 'Decision', so an imperative in it records a choice."""
    items: tuple[tuple[int, int], ...]
    """If it ends in a colon, the spans of the items in the flat list that follows."""
    section: str = ""
    """The heading of its part of the text, one level below the title."""
    is_item: bool = False
    """It is in a list."""
    is_heading: bool = False


def paragraphs(text: str, *, is_record: bool = False) -> Iterator[Paragraph]:
    """Skips code, tables, quotations, unticked tasks, and sections or lists of plans.

    A record's proposal is read: its status says whether that holds.
    """
    front_matter = _FRONT_MATTER.match(text)
    body_start = front_matter.end() if front_matter else 0
    line_starts = [body_start, *(m.end() for m in _LINE_BREAK.finditer(text, body_start))]
    line_starts.append(len(text))
    blocks = code_spans.block_parser().parse(text[body_start:])
    tentative_section = _NO_SECTION
    under_decision = False
    skipping: Block | None = None
    lead_in = section = ""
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
                section = content if depth <= 2 or DECIDING.match(content) else section
                if depth <= tentative_section:
                    is_tentative = _is_tentative(content) and not (
                        is_record and DECIDING.match(content)
                    )
                    tentative_section = depth if is_tentative else _NO_SECTION
            is_lead_in = content.rstrip("*").endswith(":") or _BOLD_LINE.fullmatch(content)
            lead_in = re.split(r"\n|\. ", content)[-1] if is_lead_in else ""
            if is_heading or is_lead_in:
                under_decision = bool(_DECISION_LABEL.fullmatch(content[:40]))
            if tentative_section == _NO_SECTION and not content.startswith("[ ]"):
                items = _listed_after(blocks, index) if content.endswith(":") else []
                own, *spans = (_content_span(text, line_starts, b) for b in (block, *items))
                yield Paragraph(
                    *own, under_decision, tuple(spans), section, opener.level > 0, is_heading
                )


def _listed_after(blocks: list[Block], index: int) -> list[Block]:
    """The text of each item of the list after this paragraph; none unless the list is flat."""
    following = iter(blocks[index + 2 : index + 4 + _BLOCKS_AN_ITEM * _MOST_ITEMS])
    opener = next(following, None)
    if opener is None or not opener.type.endswith("list_open"):
        return []
    items: list[Block] = []
    for count, block in enumerate(following):
        if block.level == opener.level:
            return items if count == _BLOCKS_AN_ITEM * len(items) else []
        if block.type == "inline":
            items.append(block)
    return []


def _content_span(text: str, line_starts: list[int], block: Block) -> tuple[int, int]:
    """Where a block's own words lie within its lines, without bullets or heading marks."""
    start, end = (line_starts[line] for line in block.map or (0, 0))
    content = block.content
    first_line, last_line = content.partition("\n")[0], content.rpartition("\n")[2].strip()
    start = max(start, text.find(first_line, start, end))
    last = text.rfind(last_line, start, end)
    ticked = _TICKED.match(text, start)
    return ticked.end() if ticked else start, end if last < 0 else last + len(last_line)


def _is_tentative(label: str) -> bool:
    tokens = islice(tokenize(label[:400].lower().rstrip("*:")), 60)
    return bool(label) and introduces_tentative(list(tokens))
