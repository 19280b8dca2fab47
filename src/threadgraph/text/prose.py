"""A text as sentences, without its trailers, templates, headings and markup."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from threadgraph.text import code_spans, trailers
from threadgraph.values import patterns

_HEADING = patterns.lazy(
    r"^(?:(?P<marks>#{1,6}|={1,6}) +(?P<marked>.{1,200}?)[ #]*+|\*\*(?P<bold>[^*\n]{3,80}?):?\*\*:?"
    r"|(?P<underlined>\S.{0,99})\n(?P<line>[-=~^]{4,}))\r?$",
    re.MULTILINE,
)
_FENCE = patterns.lazy(r"^[ \t>]*(?:`{3,}|~{3,})[^`\n]*$", re.MULTILINE)
_COMMENT = patterns.lazy(r"<!--(?:(?!<!--)[\s\S])*?-->")
_ITEM = patterns.lazy(r"\s*(?:(?:[-*+>]|\d{1,3}[.)])\s+)+(?P<box>\[[ xX]\] )?")
_NO_WORDS = patterns.lazy(
    r"[-=*_~^|:>\s]*|\s*(?:\[[^\]]+\]:\s+)?<?\w+://\S+\s*|\s*\.\. \S+:.*|(?:\s*<[^<>]+>)+\s*"
)
_FIELD = patterns.lazy(
    r"[-*:\s]*(?:date|status|spec|tags|authors?|deciders|decision.makers|consulted|informed)"
    r"\**:\**(?:\s+\S+){0,5}\s*",
    re.IGNORECASE,
)
_FIELD_HEADING = patterns.lazy("status|date", re.IGNORECASE)
_HAS_MARKUP = patterns.lazy(r"[\[<*]|`_|:`")
_MARKUP = patterns.lazy(
    r"`(?P<rst>[^`<]+?)\s*<[^`>]+>`__?|(?::\w+:)?(?P<code>`+[^`]+`+)"
    r"|\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?|\[\^\w+\]"
    r"|(?<!\w)\[(?P<link>[^\[\]]+)\](?:\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"]*\")?\)|\[[^\[\]]*\])"
    r"|\b(?:link:|xref:|\w{2,8}://)[^\s\[]+\[(?P<asciidoc>[^\]]+)\]|<(?P<address>\w+://[^>\s]+)>"
    r"|<a href=[^<>]*>(?P<anchor>.{0,300}?)</a>|<img src=[^<>]*>"
    r"|(?<![\w*/])\*\*(?=[^\s*/])(?P<bold>.{1,300}?)(?<=[^\s*/])\*\*(?![\w*])"
)
# It starts with the space, as a pattern that starts by looking behind is several times as slow.
_SENTENCE_END = patterns.lazy(
    r" (?<=[.!?。] )(?<!\b[ei]\.[ge]\. )(?<!\b(?:vs|cf)\. )(?<!etc\. )(?<!\.\.\. )"
)
_MAY_HAVE_HEADINGS = ("# ", "**", "= ", "====", "----", "~~~~", "^^^^")
_BOLD_LEVEL = 7
_LONGEST_FIELD = 3
_LONGEST_TABLE = 50_000


class Kind(Enum):
    SENTENCE = auto()
    ITEM = auto()
    """The first sentence of an item of a list."""
    CHECKBOX = auto()
    ROW = auto()
    CODE = auto()


class Unit(NamedTuple):
    """A sentence, a table's row or a line of code."""

    text: str
    kind: Kind
    start: int
    """Where its paragraph, item or line starts in the whole text."""
    header: str = ""
    """The header of a row's table."""

    @property
    def is_prose(self) -> bool:
        return self.kind in (Kind.SENTENCE, Kind.ITEM)

    @property
    def is_a_line(self) -> bool:
        return self.kind in (Kind.ROW, Kind.CODE)


class Prose:
    """Reads markdown, commit messages, and the plainer parts of reStructuredText and AsciiDoc."""

    def __init__(self, text: str) -> None:
        self._text = _COMMENT.sub(code_spans.blank, text) if "<!--" in text else text
        has_fences = "```" in text or "~~~" in text
        self._fences = [each.start() for each in _FENCE.finditer(self._text)] if has_fences else []
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._paths: list[dict[int, str]] = [{}]
        may_have_headings = any(each in text for each in _MAY_HAVE_HEADINGS)
        for found in _HEADING.finditer(self._text) if may_have_headings else ():
            if not self._is_fenced(found.start()):
                level, title = _heading(found)
                outer = {depth: each for depth, each in self._paths[-1].items() if depth < level}
                self._paths.append(outer | {level: title})
                self._starts.append(found.start())
                self._ends.append(found.end())

    @property
    def has_headings(self) -> bool:
        return bool(self._starts)

    def headings_at(self, place: int) -> list[str]:
        """The headings that a place stands under, the outermost first."""
        return [*self._paths[bisect_right(self._starts, place)].values()]

    def headings_in(self, start: int, end: int) -> list[str]:
        """The headings that any part of a stretch stands under."""
        paths = self._paths[bisect_right(self._starts, start) : bisect_right(self._starts, end) + 1]
        return [*dict.fromkeys(title for path in paths for title in path.values())]

    def units(self, start: int = 0, end: int | None = None) -> Iterator[Unit]:
        for text, kind, at, header in self._blocks(start, end):
            if kind in (Kind.ROW, Kind.CODE):
                yield Unit(text, kind, at, header)
            elif (said := plain(text)) and not self._is_a_field(said, at):
                first, *rest = split(said)
                yield Unit(first, kind, at)
                later = Kind.SENTENCE if kind is Kind.ITEM else kind
                yield from (Unit(each, later, at) for each in rest)

    def _blocks(self, start: int, end: int | None) -> list[Unit]:
        """The paragraphs, items, rows and lines of code."""
        blocks: list[tuple[list[str], Kind, int, str]] = []
        is_open, is_in_a_list, following = False, False, start
        header = _header_before(self._text, start)
        for line in self._text[start:end].split("\n"):
            at, following = following, following + len(line) + 1
            is_row, is_indented = line.lstrip().startswith("|"), line.startswith(("    ", "\t"))
            header, was_open, is_open = header if is_row else "", is_open, False
            if _NO_WORDS.fullmatch(line) or (self._fences and _FENCE.match(line)):
                continue
            if self._is_fenced(at) or (is_indented and not (was_open or is_in_a_list)):
                blocks.append(([line.rstrip()], Kind.CODE, at, ""))
            elif self._is_a_heading(at) or _says_nothing(line):
                is_in_a_list = False
            elif is_row:
                blocks.append(([plain(line)], Kind.ROW, at, header))
                header = header or plain(line)
            elif item := _ITEM.match(line):
                is_quoted, said = ">" in item[0], line[item.end() :]
                if is_quoted and was_open and item[0].strip() == ">" == blocks[-1][0][0][:1]:
                    blocks[-1][0].append(said)
                else:
                    kind = Kind.CHECKBOX if item["box"] else Kind.ITEM
                    blocks.append(([f"> {said}" if is_quoted else said], kind, at, ""))
                is_open = is_in_a_list = True
            elif was_open:
                blocks[-1][0].append(line)
                is_open = True
            else:
                blocks.append(([line], Kind.SENTENCE, at, ""))
                is_open, is_in_a_list = True, is_in_a_list and line[0].isspace()
        return [Unit(" ".join(lines), kind, at, header) for lines, kind, at, header in blocks]

    def _is_fenced(self, place: int) -> bool:
        return bisect_right(self._fences, place) % 2 == 1

    def _is_a_heading(self, place: int) -> bool:
        at = bisect_right(self._starts, place)
        return at > 0 and place < self._ends[at - 1]

    def _is_a_field(self, paragraph: str, place: int) -> bool:
        """Whether it is a value such as "Accepted", under a heading such as "Status"."""
        is_short = paragraph.count(" ") < _LONGEST_FIELD
        return is_short and any(map(_FIELD_HEADING.fullmatch, self.headings_at(place)[-1:]))


def sentences(text: str) -> list[str]:
    return [unit.text for unit in Prose(text).units() if unit.is_prose]


def split(line: str) -> list[str]:
    """The sentences of a line of plain text."""
    return [*filter(None, _SENTENCE_END.split(line.replace("。", "。 ").rstrip()))]


def plain(text: str) -> str:
    """On one line, with the words of its links and without their addresses."""
    if _HAS_MARKUP.search(text):
        text = _MARKUP.sub(_words_of, text)
    return " ".join(text.split())


def _says_nothing(line: str) -> bool:
    return bool(":" in line and _FIELD.fullmatch(line)) or trailers.is_one(line)


def _words_of(markup: re.Match[str]) -> str:
    name = markup.lastgroup
    return "" if name is None else markup[name] if name == "code" else plain(markup[name])


def _heading(found: re.Match[str]) -> tuple[int, str]:
    if found["marks"]:
        return len(found["marks"]), plain(found["marked"])
    if found["bold"]:
        return _BOLD_LEVEL, plain(found["bold"])
    return 1 + "=-~^".index(found["line"][0]), plain(found["underlined"])


def _header_before(text: str, start: int) -> str:
    """The first row of the table that goes on at a place, if one does."""
    lines = reversed(text[max(start - _LONGEST_TABLE, 0) : start].splitlines())
    rows = [*takewhile(lambda line: line.lstrip().startswith("|"), lines)]
    return plain(rows[-1]) if rows else ""
