"""Splitting a long text into passages that an embedding model reads whole."""

import re

from threadgraph.text import trailers

VERSION = 1
"""Raise this if a change here moves the cuts, as stored vectors stand for these passages."""

_LONGEST = 800
_SHORTEST = 300
_TITLE_IN_PASSAGE = 150
_POINTER = re.compile(r"https?://\S+|\b(?=\d*[a-f])[0-9a-f]{12,64}\b")
_BREAKS = [re.compile(each) for each in (r"\n(?=#)", r"\n\s*\n", r"\n", r"[.!?;]\s|。", r"\s")]


def spans(body: str) -> list[tuple[int, int]]:
    """Where each passage starts and ends: at the strongest break that leaves a fair size."""
    found, start, last = [], 0, trailers.start(body)
    while last - start > _LONGEST:
        window = (start + _SHORTEST, start + _LONGEST)
        ends = ([each.end() for each in pattern.finditer(body, *window)] for pattern in _BREAKS)
        end = next((each[-1] for each in ends if each), window[1])
        found.append((start, end))
        start = end
    return [(a, b) for a, b in [*found, (start, last)] if body[a:b].strip()] or [(0, 0)]


def split(body: str) -> list[str]:
    """Cut a text into one or more passages. Its trailers are in none."""
    return [body[start:end].strip() for start, end in spans(body)]


def to_embed(title: str, body: str) -> list[str]:
    """The texts to embed for an entry: its passages, of which the first starts with the title."""
    first, *rest = split(body)
    opening = "" if first.startswith(title) else title[:_TITLE_IN_PASSAGE]
    return [f"{opening}\n{first}".strip(), *rest]


def of_commit(title: str, body: str, *, is_a_template: bool) -> list[str]:
    """The same for a commit, without addresses and hashes: they cost much and mean nothing.

    The title stands in for a passage that says nothing else, as in a bot's message.
    """
    said = (_POINTER.sub("", trailers.removed_from(each)).strip() for each in to_embed(title, body))
    return [each if each and not is_a_template else title for each in said]
