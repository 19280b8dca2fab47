"""Where markdown has code, in which link syntax and labels are only text."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FENCED = r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)"
_INLINE = r"(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
CODE = re.compile(f"{_FENCED}|{_INLINE}", re.MULTILINE)
FENCED = re.compile(_FENCED, re.MULTILINE)
_INDENTED = re.compile(r"^[ >]*(?: {4}|\t)", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


def blank(found: re.Match[str]) -> str:
    """Spaces in place of a match, so that the rest of the text keeps its positions."""
    return re.sub(r"[^\n]", " ", found[0])


def without_fences(text: str) -> str:
    return FENCED.sub(blank, text) if "```" in text or "~~~" in text else text


def without_blocks(text: str) -> str:
    """The text with spaces in place of fenced and indented code."""
    return without_fences(_blanked_if_indented(re.compile(r"\S+"), text))


def blanked_in_code(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces for each match in inline, fenced or indented code."""
    text = _blanked_if_indented(pattern, text)
    has_marks = "`" in text or "~~~" in text
    return CODE.sub(lambda code: pattern.sub(blank, code[0]), text) if has_marks else text


def _blanked_if_indented(pattern: re.Pattern[str], text: str) -> str:
    if not _INDENTED.search(text):
        return text
    lines = _LINE.findall(text)
    # Only a parser can tell indented code from the rest of a list's item.
    for block in block_parser().parse(text):
        for at in range(*block.map) if block.type == "code_block" and block.map else ():
            lines[at] = pattern.sub(blank, lines[at])
    return "".join(lines)


@cache
def block_parser() -> "MarkdownIt":
    """It reads blocks only: inline parsing loses positions, and link definitions are slow."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])
