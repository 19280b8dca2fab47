"""The text that `recall` returns: laying it out, counting it, and knowing it when it comes back."""

import math
import re
from collections.abc import Sequence

from threadgraph.model.answers import RecallItem

HEADINGS = {"fact": "Facts:", "lesson": "Lessons:", "entry": "From the threads:"}

_TAG = re.compile(r"\[(?:fact|record|entry):[\w.:-]{1,200},\s+\d{4}-\d\d-\d\d[^\[\]]{0,300}\]")
_PIECE = re.compile(r"[A-Za-z]+|\d|\n|\S")
_ID_LIKE = re.compile(r"\b(?=\w*\d)(?=\w*[A-Za-z])\w{8,}\b", re.ASCII)
_LONGEST_ITEM = 2000


def line_of(item: RecallItem) -> str:
    node_id = item.id if item.kind != "entry" else f"entry:{item.id}"
    return f"- {item.text} [{', '.join([node_id, item.date, *item.marks])}]"


def render(items: Sequence[RecallItem]) -> str:
    sections = (
        "\n".join([heading, *lines])
        for kind, heading in HEADINGS.items()
        if (lines := [line_of(item) for item in items if item.kind == kind])
    )
    return "\n\n".join(sections)


def count_tokens(text: str) -> int:
    """An estimate that errs high for the usual tokenisers, and needs none of them.

    A word is one token for every five letters begun. A digit, a mark, a line end and each
    character of an id is one. Other scripts count one for every two bytes begun.
    """
    ids = _ID_LIKE.findall(text)
    pieces = _PIECE.findall(_ID_LIKE.sub(" ", text))
    counted = sum(map(len, ids)) + sum(
        math.ceil(len(piece) / 5 if piece.isascii() else len(piece.encode()) / 2)
        for piece in pieces
    )
    return max(counted, math.ceil(len(text) / 4))


def without_recalled(text: str) -> str:
    """Without items of a recall that were pasted in, even if they were quoted or wrapped since."""
    kept, at = [], 0
    for tag in _TAG.finditer(text):
        window = max(at, tag.start() - _LONGEST_ITEM)
        bullets = list(re.finditer(r"^[>\s]*- ", text[window : tag.start()], re.MULTILINE))
        line_start = max(text.rfind("\n", at, tag.start()) + 1, at)
        start = window + bullets[-1].start() if bullets else line_start
        kept.append(text[at : line_start if "\n\n" in text[start : tag.start()].strip() else start])
        at = tag.end()
    return "\n".join([*kept, text[at:]])
