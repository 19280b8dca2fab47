"""Splitting a long text into passages that an embedding model reads whole."""

import re

VERSION = 1
"""Raise this with any change to the rules here, as stored vectors stand for these passages."""

_LONGEST = 800
_SHORTEST = 300
_TITLE_IN_PASSAGE = 150
_BREAKS = [re.compile(each) for each in (r"\n(?=#)", r"\n\s*\n", r"\n", r"[.!?;]\s|。", r"\s")]


def split(body: str) -> list[str]:
    """Cut a text into one or more passages, each at the strongest break that leaves a fair size."""
    found, start = [], 0
    while len(body) - start > _LONGEST:
        window = (start + _SHORTEST, start + _LONGEST)
        ends = ([each.end() for each in pattern.finditer(body, *window)] for pattern in _BREAKS)
        end = next((each[-1] for each in ends if each), window[1])
        found.append(body[start:end])
        start = end
    return [text for passage in [*found, body[start:]] if (text := passage.strip())] or [""]


def to_embed(title: str, body: str) -> list[str]:
    """The texts to embed for an entry: its passages, with the title before the first."""
    first, *rest = split(body)
    return [f"{title[:_TITLE_IN_PASSAGE]}\n{first}".strip(), *rest]
