"""The text that `recall` returns: laying it out, counting it, and knowing it when it comes back."""

import math
import re
from collections.abc import Sequence

from threadgraph.results.answers import RecallItem
from threadgraph.text import extracts

HEADINGS = {
    "fact": "Facts:",
    "lesson": "Lessons:",
    "episode": "Episodes:",
    "entry": "From the threads:",
}

_DATE = r"\d{4}-\d\d-\d\d"
# A line may have been wrapped, and quoted, at any space.
_SPACE = r"[\s>]+"
_TAG = re.compile(
    rf"\[(?:fact|record|entry|thread):[\w.:-]{{1,200}},{_SPACE}{_DATE}[^\[\]]{{0,1000}}\]"
    # As `facts` and facts.md end a line.
    rf"|\(\d+{_SPACE}sources?,{_SPACE}{_DATE},{_SPACE}fact:\w+[\w,\s]{{0,30}}\)"
)
_QUOTED_SOURCE = re.compile(rf"(?:\r?\n[> \t]*(?:{_DATE} [\w.:-]+|Why): .*)*")
_BULLET = re.compile(r"^[> \t]*[-*] ", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[> \t\r]*\n")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]{1,2}|\n|\S")
_ID_LIKE = re.compile(r"\b(?=\w*\d)(?=\w*[A-Za-z])\w{8,}\b", re.ASCII)
_LONGEST_ITEM = 2000
_LONGEST_MARKS = 600
_TITLE_LENGTH = 120
_BRACKETS = str.maketrans("[]", "()")


def commit_warning(
    label: str, title: str, reason: str, *, commit: str, timestamp: str, marks: Sequence[str] = ()
) -> RecallItem:
    """An item that warns of a revert or a fix, with its reason on a line of its own."""
    text = f"{label}: {extracts.shorten(title, _TITLE_LENGTH)}\n  {reason}"
    return RecallItem(id=commit, kind="entry", text=text, date=timestamp[:10], marks=[*marks])


def line_of(item: RecallItem) -> str:
    node_id = item.id if item.kind != "entry" else f"entry:{item.id}"
    marks = " ".join(", ".join(item.marks).translate(_BRACKETS).split())[:_LONGEST_MARKS]
    return f"- {item.text} [{', '.join(filter(None, [node_id, item.date, marks]))}]"


def render(items: Sequence[RecallItem]) -> str:
    sections = (
        "\n".join([heading, *lines])
        for kind, heading in HEADINGS.items()
        if (lines := [line_of(item) for item in items if item.kind == kind])
    )
    return "\n\n".join(sections)


def count_tokens(text: str) -> int:
    """An estimate that errs high on English and code, and needs no tokeniser.

    A word is one token for every five letters begun, and capitals for every two. A digit, a mark,
    a line end and each character of an id is one. Other scripts count one for every two bytes
    begun.
    """
    ids = _ID_LIKE.findall(text)
    pieces = _PIECE.findall(_ID_LIKE.sub(" ", text))
    counted = sum(map(len, ids)) + sum(
        math.ceil(len(piece) / 5 if piece.isascii() else len(piece.encode()) / 2)
        for piece in pieces
    )
    return max(counted, math.ceil(len(text) / 4))


def without_recalled(text: str) -> str:
    """The text without any of our own output in it, even if that was quoted or wrapped."""
    kept, at = [], 0
    for tag in _TAG.finditer(text):
        if tag.start() >= at:
            kept.append(text[at : _start_of_item(text, at, tag.start())])
            quotes = _QUOTED_SOURCE.match(text, tag.end())
            at = quotes.end() if quotes else tag.end()
    return "\n".join([*kept, text[at:]])


def _start_of_item(text: str, earliest: int, end: int) -> int:
    """Where a recalled item starts: at its paragraph's last bullet, or else on its last line."""
    bullets = list(_BULLET.finditer(text, max(earliest, end - _LONGEST_ITEM), end))
    if bullets and not _BLANK_LINE.search(text, bullets[-1].start(), end):
        return bullets[-1].start()
    return max(text.rfind("\n", earliest, end) + 1, earliest)
