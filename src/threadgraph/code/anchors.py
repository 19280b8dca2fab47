"""What an entry points at in a file, and how much of that is gone. Pure."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from threadgraph.symbols import definitions, tokens

_CODE = re.compile(r"`([^`\n]{2,200})`")
_NAME = re.compile(r"[A-Za-z_]\w{2,}")
_LINES = r"(?::|#L)(\d{1,6}(?:[-–]L?\d{1,6})?(?:, ?\d{1,6}[-–]\d{1,6}|,\d{1,6})*)"
_MOST_NAMES = 200
_DISTINCT_LINE = 30
# These shares of a span's lines, and of a whole file's, must change before it counts as gone.
_SPAN_REWRITTEN, _FILE_REWRITTEN = 0.5, 0.8


class _FileText:
    """A file's text at one time."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._text, self.lines = path, text, text.split("\n")

    @cached_property
    def plain_lines(self) -> set[str]:
        return set(map(plain, self.lines))

    @cached_property
    def names(self) -> set[str]:
        return set(_NAME.findall("\n".join(self.lines)))

    def definition(self, name: str) -> list[str]:
        """The lines of a definition, or else the line of a setting with that name."""
        symbols = (
            each for each in definitions.in_file(self._path, self._text) if each.name == name
        )
        if symbol := next(symbols, None):
            return self.lines[symbol.first - 1 : symbol.last]
        sets = re.compile(rf"\s*[\"']?{name}[\"']?\s*[:=](?![:=])")
        return [line for line in self.lines if name in line and sets.match(line)][:1]


# Each recall asks about much the same files.
_parsed = lru_cache(maxsize=256)(_FileText)


class Anchor(NamedTuple):
    label: str
    """What is pointed at, such as `lines 10-20` or a name. Empty for the whole file."""
    loss: float
    """How much of it is gone, from 0 to 1."""
    evidence: str = ""
    """Some text that is gone, by which the commit can be found."""

    @property
    def is_distinct(self) -> bool:
        """Whether the evidence is so distinct that finding it elsewhere means that it has moved."""
        return bool(self.label) and (
            self.evidence == self.label or len(self.evidence) >= _DISTINCT_LINE
        )


def names_in(text: str) -> list[str]:
    """The identifiers in backticks. A plain word counts only if it stands alone there."""
    found = (
        name
        for code in _CODE.findall(text)
        if "/" not in code
        for name in _NAME.findall(code)
        if tokens.looks_like_a_name(name) or code.removesuffix("()") == name
    )
    return list(dict.fromkeys(found))[:_MOST_NAMES]


def in_file(
    text: str, cited: Collection[str], names: Sequence[str], path: str, old: str, new: str
) -> list[Anchor]:
    """What a text points at in one file. `cited` has the ways in which it spells the path."""
    then, now = _parsed(path, old), _parsed(path, new)
    found = [
        _compared(f"line {first}" if first == last else f"lines {first}-{last}", lines, now)
        for first, last in dict.fromkeys(span for each in cited for span in spans(text, each))
        if any(map(plain, lines := then.lines[max(first - 1, 0) : last]))
    ]
    for name in filter(then.names.__contains__, names):
        lines = then.definition(name)
        if name in now.names:
            found += [_compared(name, lines, now)] if lines else []
        elif lines or tokens.looks_like_a_name(name):
            found.append(Anchor(name, 1, name))
    return found or [_compared("", then.lines, now, _FILE_REWRITTEN)]


def spans(text: str, path: str) -> Iterator[tuple[int, int]]:
    for listed in re.findall(rf"(?<![\w/]){re.escape(path)}{_LINES}", text):
        for span in listed.split(","):
            numbers = [int(number) for number in re.findall(r"\d+", span)]
            yield min(numbers), max(numbers)


def _compared(
    label: str, lines: Sequence[str], now: _FileText, rewritten: float = _SPAN_REWRITTEN
) -> Anchor:
    """Measure how many of these lines are gone. One that moved or was spaced anew is not."""
    telling = [line for line in lines if plain(line)]
    gone = [line for line in telling if plain(line) not in now.plain_lines]
    loss = min(len(gone) / max(len(telling), 1) / rewritten, 1)
    return Anchor(label, loss, max(gone, key=len, default="").strip()[:200])


@lru_cache(maxsize=1 << 17)
def plain(line: str) -> str:
    """A line without its spaces. Empty if it has only brackets and marks."""
    return "".join(line.split()) if any(map(str.isalnum, line)) else ""
