"""Where markdown has code, in which link syntax and labels are only text."""

import re

_FENCED = r"^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)"
_INLINE = r"(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
CODE = re.compile(f"{_FENCED}|{_INLINE}", re.MULTILINE)
FENCED = re.compile(_FENCED, re.MULTILINE)


def blank(found: re.Match[str]) -> str:
    """Spaces in place of a match, so that the rest of the text keeps its positions."""
    return re.sub(r"[^\n]", " ", found[0])


def without_fences(text: str) -> str:
    return FENCED.sub(blank, text) if "```" in text or "~~~" in text else text
