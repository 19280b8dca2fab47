"""Finding where an entry says that it supersedes others.

That retires a decision, so a question, a denial, a condition or a quotation does not count.
"""

import bisect
import re
from collections.abc import Iterator

from threadgraph.domain.ids import ULID_SHAPE

_SURE_ID = rf"{ULID_SHAPE}|(?<=\[\[)[\w.:-]+"
# A caller's own id, such as a UUID, is told from a word or a count by having letters and digits.
_ID = re.compile(rf"{_SURE_ID}|(?<![\w-])(?=[\w-]{{0,63}}\d)(?=[\w-]{{0,63}}[A-Za-z])[\w-]+")
_NAMING = r"[\[`(]*(?:entry[: ])?[\[`]*(?:{})[\]`)]*"
_NAMED_ID = _NAMING.format(_ID.pattern)
_STATEMENT = re.compile(
    rf"upersedes[*_:\s]+(?:(?:the|decision|plan)\s+)*({_NAMED_ID}(?:(?:,?\s+and|,)\s+{_NAMED_ID})*)"
)
_REACH = 300
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?](?:\s|\Z)|\n")
_CLAUSE_END = re.compile(r"[,;:(—–]| - | and | so | but ")
_CONDITION = re.compile(r"\b(?:if|unless|whether|once|until|assuming|maybe|perhaps)\b", re.I)
_DENIAL = re.compile(
    r"\b(?:not|no|nothing|none|neither|nor|never|partly|partially|should|would|could|might)\b"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_ANOTHER_SUBJECT = re.compile(
    rf"\W*(?:entry )?{_NAMING.format(_SURE_ID)}\s+(?:now |also )?\Z", re.IGNORECASE
)


def superseded_in(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each entry's id, with the span of the words that say so."""
    statements = list(_STATEMENT.finditer(text))
    fences = [fence.start() for fence in _FENCE.finditer(text)] if statements else []
    for found in statements:
        is_fenced = bisect.bisect(fences, found.start()) % 2
        if not is_fenced and _is_asserted(text, found.start() - 1, found.end()):
            yield from (
                (each.removeprefix("entry:"), found.span()) for each in _ID.findall(found[1])
            )


def _is_asserted(text: str, start: int, end: int) -> bool:
    line = text[max(start - _REACH, 0) : max(start, 0)].rpartition("\n")[2]
    if line.lstrip().startswith(">") or line.count("`") % 2 or line.endswith(('"', "“")):
        return False
    before, rest = _SENTENCE_END.split(line)[-1], text[end : end + _REACH]
    ending = _SENTENCE_END.search(rest)
    after = rest[: ending.end()] if ending else rest
    clause = _CLAUSE_END.split(before)[-1]
    return not (
        after.rstrip().endswith("?")
        or _CONDITION.search(f"{before} {_CLAUSE_END.split(after)[0]}")
        or _DENIAL.search(clause)
        or _ANOTHER_SUBJECT.match(clause)
    )
