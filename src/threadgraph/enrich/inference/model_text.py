"""Cuts and cleans text on its way to and from a model."""

import json
import re

from threadgraph.values import limits

_BREAKS_BEST_FIRST = ("\n\n", "\n", ". ", "。", " ")
_THINK_TAG = "(?:think|thinking|reasoning)"
_THINK_OPENING = re.compile(rf"<{_THINK_TAG}>", re.IGNORECASE)
# In backticks or quotes, the tag is being talked about.
_THINK_CLOSING = re.compile(rf"</{_THINK_TAG}>(?!`(?!``)|\")", re.IGNORECASE)


def storable(text: str) -> str:
    """Drop NULs and lone surrogates, which tokenisers, servers and the graph refuse."""
    return limits.replace_unstorable(text, "")


def one_line(text: str) -> str:
    """Return storable text with each run of whitespace as one space."""
    return " ".join(storable(text).split())


def split_text(text: str, limit: int) -> list[str]:
    """Cut a text at natural breaks into non-blank stretches of at most `limit` characters."""
    parts = []
    start = 0
    while len(text) - start > limit:
        end = _best_break(text, start + limit // 2, start + limit)
        parts.append(text[start:end])
        start = end
    parts.append(text[start:])
    return [part for part in parts if part.strip()]


def halve(text: str) -> list[str]:
    """Cut a text at a natural break near its middle. A blank half is left out."""
    middle = _best_break(text, len(text) // 3, len(text) * 2 // 3)
    return [half for half in (text[:middle], text[middle:]) if half.strip()]


def without_thinking(answer: str) -> str:
    """Drop a model's leading reasoning. Some chat templates swallow the opening tag."""
    answer = answer.strip()
    if _is_json(answer.strip("`").removeprefix("json")):
        return answer  # Any tag in it is quoted from the user's text.
    if closing := _THINK_CLOSING.search(answer):
        answer = answer[closing.end() :].strip()
    while _THINK_OPENING.match(answer):
        closing = _THINK_CLOSING.search(answer)
        answer = answer[closing.end() :].strip() if closing else ""
    return answer


def _best_break(text: str, earliest: int, latest: int) -> int:
    for separator in _BREAKS_BEST_FIRST:
        if (found := text.rfind(separator, earliest, latest)) >= 0:
            return found + len(separator)
    return latest


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
