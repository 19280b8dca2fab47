"""Comparing pieces of code by their tokens, whatever their layout."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from threadgraph.symbols.languages import Language

_STRING = r"""\"\"\"[\s\S]*?\"\"\"|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_WORD = re.compile(r"\w+")
_COMMENT_WORD = re.compile(r"[^\s#*/]+")
_LOOKS_LIKE_A_NAME = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]")
_LAYOUT = dict.fromkeys(map(ord, " \t\r\n\f\ufeff'\",;()\\#*/"))
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_BEFORE_A_VALUE = frozenset("= return if elif while assert import in yield".split())


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def looks_like_a_name(word: str) -> bool:
    """Whether it is spelt as only code spells a word, as `max_size` and `maxSize` are."""
    return _LOOKS_LIKE_A_NAME.search(word) is not None


def likeness(old: Sequence[str], new: Sequence[str]) -> float:
    """The share of the items that both have in the same order, from 0 to 1."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(old, new)


def scan(language: Language, text: str) -> Iterator[re.Match[str]]:
    """Each token is in the group `string`, `comment`, `newline` or `code`."""
    return _pattern(language.comment).finditer(text)


def code(language: Language, text: str) -> list[str]:
    """The tokens without comments and layout."""
    return [each[0] for each in scan(language, text) if each.lastgroup in ("string", "code")]


def prose(language: Language, text: str) -> Iterator[re.Match[str]]:
    """The strings and comments."""
    return _prose(language.comment).finditer(text)


def without_prose(language: Language, text: str) -> str:
    """The text without its strings and comments."""
    return _prose(language.comment).sub(" ", text)


def differ_only_in_layout(language: Language, old: str, new: str) -> bool:
    """Whether a formatter could have made one of the other."""
    if old.translate(_LAYOUT) != new.translate(_LAYOUT):
        return False
    return _formatted(language, old) == _formatted(language, new)


def _formatted(language: Language, text: str) -> list[str]:
    """The tokens, with one spelling for each thing that formatters disagree on."""
    found, opened, indents = list[str](), list[bool](), list[int]()
    matches = [*scan(language, "\n" + text.lstrip("\ufeff"))]
    for match, following in zip(matches, [*(each[0] for each in matches[1:]), "\n"], strict=True):
        token, ends_line = match[0], following[0] == "\n"
        if match.lastgroup == "newline":
            if language.is_indented and not opened and match.end() < match.endpos:
                width = len(token.rpartition("\n")[2].expandtabs())
                indents = [*(each for each in indents if each < width), width]
                found.append(f"\n{len(indents)}")
        elif match.lastgroup == "comment" or token[:3] in ('"""', "'''"):
            found += _COMMENT_WORD.findall(token.strip("'\""))
        elif match.lastgroup == "string":
            found.append('"' + re.sub(r"\\(['\"])", r"\1", token[1:-1]))
        elif token in _OPENING:
            only_wraps = token == "(" and ends_line and bool(found) and found[-1] in _BEFORE_A_VALUE
            opened.append(only_wraps)
            found += [] if only_wraps else [token]
        elif token in _CLOSING:
            if found[-1:] == [","]:
                found.pop()
            found += [] if opened and opened.pop() else [token]
        elif match.lastgroup and not (token == ";" and ends_line and language.omits_semicolons):
            found.append(token)
    return found


@cache
def _pattern(comment: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<string>{_STRING})|(?P<comment>{comment})|(?P<newline>\n\s*)|\\\r?\n|(?P<code>\w+|\S)"
    )


@cache
def _prose(comment: str) -> re.Pattern[str]:
    return re.compile(f"{_STRING}|{comment}")
