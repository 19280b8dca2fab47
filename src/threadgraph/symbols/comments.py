"""The comments that explain some code."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from threadgraph.symbols import definitions, languages, tokens
from threadgraph.text import causes, extracts, secrets

_MARKS = re.compile(
    r"""^[ \t]*(?:/[*/]+!?|\*+(?!/)|#+|--|\"{3}|'{3})|(?:\*+/|\"{3}|'{3})\s*\Z""", re.M
)
_DOCSTRING = ('"""', "'''")
_LICENCE = re.compile(
    r"copyright|\(c\) \d|\blicen[sc]ed? (?:under|to)|SPDX-|\bwarranty\b|all rights reserved", re.I
)
_FOR_A_TOOL = re.compile(
    r"(?:noqa|type:|pylint|pragma|eslint|@ts-|nolint|NOLINT|fmt:|go:|rubocop|-\*-|!/)"
)
_REFERENCE = re.compile(
    r"^\s*(?:[@\\](?:param|return|throws)|:param|Args:|Parameters\b|>>>)[\s\S]*", re.M
)
_ENDS_AS_CODE = re.compile(r"[;{}]\s*\Z|\A\s*[\w.\[\]]+(?: [-+]?= |\().*[^.]\Z")
_FEWEST_WORDS, _LONGEST, _MOST = 3, 800, 5
_REACH = 5


class _Comment(NamedTuple):
    first: int
    last: int
    text: str
    follows_code: bool


def of_lines(path: str, file: str, first: int, last: int, *, is_a_whole: bool) -> list[str]:
    """Those on the lines or just above them. Inside a definition, those that give a reason."""
    lines, found = file.split("\n"), []
    # A comment at the start of a block explains the line that opens it.
    last += lines[last - 1].rstrip().endswith(("{", ":", "then", "do"))
    comments = [each for each in _comments(path, file) if each.first <= last]
    starts = {each.first for each in definitions.in_file(path, file)}
    for each in [each for each in comments if each.last < first and not each.follows_code][-1:]:
        between = range(each.last + 1, first)
        is_close = len(between) <= (0 if is_a_whole else _REACH)
        if is_close and all(lines[at - 1].strip() and at not in starts for at in between):
            found.append(each.text)
    for each in (each for each in comments if each.last >= first):
        is_docstring = each.text.startswith(_DOCSTRING) and not found
        if not is_a_whole or is_docstring or causes.strength(each.text):
            found.append(each.text)
    return _first_few(found)


def of_file(path: str, file: str) -> list[str]:
    """Those anywhere in it that name a cause."""
    found = (each.text for each in _comments(path, file) if not each.text.startswith(_DOCSTRING))
    return _first_few(filter(causes.names_one, found))


def _first_few(comments: Iterable[str]) -> list[str]:
    return [*dict.fromkeys(islice(filter(None, map(_as_prose, comments)), _MOST))]


def _comments(path: str, file: str) -> Iterator[_Comment]:
    """Comments on consecutive lines are one."""
    line, at, open_one = 1, 0, None
    for match in tokens.prose(languages.of(path), file):
        line, at = line + file.count("\n", at, match.start()), match.start()
        follows_code = bool(file[file.rfind("\n", 0, at) + 1 : at].lstrip("\ufeff \t").strip("ru"))
        if match[0][0] in "'\"`" and (follows_code or not match[0].startswith(_DOCSTRING)):
            continue
        this = _Comment(line, line + match[0].count("\n"), match[0], follows_code)
        if open_one and open_one.last == line - 1 and not (follows_code or open_one.follows_code):
            this = open_one._replace(last=this.last, text=f"{open_one.text}\n{this.text}")
        elif open_one:
            yield open_one
        open_one = this
    yield from filter(None, [open_one])


def _as_prose(comment: str) -> str:
    """Empty for a licence, an order to a tool, or code that was commented out."""
    lines = _REFERENCE.sub("", _MARKS.sub("", comment[:10_000])).split("\n")
    text = " ".join(line for line in map(str.strip, lines) if not _FOR_A_TOOL.match(line)).strip()
    is_prose = len(tokens.words(text)) >= _FEWEST_WORDS and not _ENDS_AS_CODE.search(text)
    return (
        extracts.shorten(secrets.masked(text), _LONGEST)
        if is_prose and not _LICENCE.search(text)
        else ""
    )
