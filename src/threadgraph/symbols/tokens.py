"""Comparing pieces of code by their tokens, whatever their layout."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from threadgraph.symbols.languages import OTHER, Language

_STRING = "|".join(
    [
        *(rf"{quotes}[\s\S]*?{quotes}" for quotes in ('"""', "'''")),
        *(rf"{quote}(?:\\.|[^{quote}\\\n])*+{quote}" for quote in "\"'"),
        r"`(?:\\.|[^`\\]){0,4000}+`",
    ]
)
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
    if language is OTHER:
        return _spaced_alike(old) == _spaced_alike(new)
    return _formatted(language, old) == _formatted(language, new)


def _spaced_alike(text: str) -> list[tuple[int, list[str]]]:
    """Where the syntax is unknown, only the width of spaces and blank lines are layout."""
    lines = [line.expandtabs() for line in text.lstrip("\ufeff").split("\n") if line.strip()]
    widths = [len(line) - len(line.lstrip()) for line in lines]
    depths = {width: depth for depth, width in enumerate(sorted({*widths}))}
    return [(depths[width], line.split()) for width, line in zip(widths, lines, strict=True)]


def _formatted(language: Language, text: str) -> list[str]:
    """The tokens, with one spelling for each thing that formatters disagree on."""
    found, opened, indents = [""], list[tuple[int, bool]](), list[int]()
    matches = [*scan(language, "\n" + text.lstrip("\ufeff"))]
    for match, following in zip(matches, [*(each[0] for each in matches[1:]), "\n"], strict=True):
        token, ends_line = match[0], following[0] == "\n"
        is_docstring = token[:3] in ('"""', "'''") and found[-1][:1] == "\n"
        if match.lastgroup == "newline":
            if language.is_indented and not opened and match.end() < match.endpos:
                width = len(token.rpartition("\n")[2].expandtabs())
                indents = [*(each for each in indents if each < width), width]
                found.append(f"\n{len(indents)}")
        elif match.lastgroup == "comment" or is_docstring:
            found += _COMMENT_WORD.findall(token.strip("'\""))
        elif match.lastgroup == "string":
            quote = token[0] if "#{" in token or "${" in token else '"'
            found.append(quote + re.sub(r"\\(['\"])|\r", r"\1", token[1:-1]))
        elif token in _OPENING:
            only_wraps = token == "(" and ends_line and found[-1] in _BEFORE_A_VALUE
            opened.append((len(found), only_wraps))
            found += [] if only_wraps else [token]
        elif token in _CLOSING:
            start, only_wraps = opened.pop() if opened else (1, False)
            if found[-1] == "," and not (token == ")" and _is_a_tuple_of_one(found, start)):
                found.pop()
            found += [] if only_wraps else [token]
        elif match.lastgroup and not (token == ";" and ends_line and language.omits_semicolons):
            found.append(token)
    return found


def _is_a_tuple_of_one(found: list[str], start: int) -> bool:
    before = found[start - 1]
    is_a_call = (before.isidentifier() or before in _CLOSING) and before not in _BEFORE_A_VALUE
    return not (is_a_call or before == "import") and found[start:].count(",") == 1


@cache
def _pattern(comment: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<string>{_STRING})|(?P<comment>{comment})|(?P<newline>\n\s*)|\\\r?\n|(?P<code>\w+|\S)"
    )


@cache
def _prose(comment: str) -> re.Pattern[str]:
    return re.compile(f"{_STRING}|{comment}")
