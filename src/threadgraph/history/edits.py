"""What a change does to the code, whatever its spacing, comments and new names. Pure."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from threadgraph.git.diff import ChangedFile
from threadgraph.symbols import languages, tokens

_BESIDE_THE_CODE = re.compile(
    r"(?:^|/)(?:t|tests?|testing|testdata|__tests__|specs?|docs?|fixtures)/|(?:^|/)test_[^/]*$"
    r"|[._](?:test|spec)\.\w+$|\.(?:md|rst|adoc|txt|jsonl|lock|sum|snap)$|-lock\.\w+$"
    r"|(?:^|/)(?:CHANGE|RELEASE|NEWS)[\w-]*$"
)
_TOKEN = re.compile(r"\w+|\S")
_IN_A_COMMENT = re.compile(r"\s+\*(?:\s|/|$)")
_ANY_NAME = "…"
_MOST_LINES = 600

Effect = Counter[tuple[bool, str, str, str]]
"""Each run of three tokens that is put in (True) or taken out (False)."""


class Edit(NamedTuple):
    """One hunk. Its texts are tokens, joined by spaces."""

    path: str
    line: int
    old: str
    new: str
    context: list[str]


def of_files(files: Iterable[ChangedFile]) -> list[Edit]:
    """Tests, documents and lock files only go along with a change, so they are left out."""
    found = []
    for file in files:
        is_ours = languages.is_source(file.path) or languages.of(file.path) is languages.OTHER
        for hunk in file.hunks if is_ours and not _BESIDE_THE_CODE.search(file.path) else ():
            old, new = (_tokens(file.path, lines) for lines in (hunk.removed, hunk.added))
            context = ("".join(line.split()) for line in hunk.context)
            telling = [line for line in context if len(line) > 8]
            found += [Edit(file.path, hunk.line, old, new, telling)] if old != new else []
    return found


def of_past_commit(files: Sequence[ChangedFile]) -> list[Edit]:
    """Nothing for one that is too large to be done or undone unawares."""
    code = [each for each in files if languages.is_source(each.path)]
    size = sum(len(h.added) + len(h.removed) for each in code or files for h in each.hunks)
    return of_files(code) or of_files(files) if size <= _MOST_LINES else []


def effect(old: str, new: str, known: Container[str]) -> Effect:
    """A variable that the code does not have yet could be called anything, so all such are one."""
    before, after = (Counter(_runs(text, known)) for text in (old, new))
    found: Effect = Counter({(True, *run): count for run, count in (after - before).items()})
    return found + Counter({(False, *run): count for run, count in (before - after).items()})


def net(effects: Iterable[Effect]) -> Effect:
    """Their sum, less what is taken out in one place and put in at another."""
    total: Effect = Counter()
    for each in effects:
        total.update(each)
    return total - Counter({(not run[0], *run[1:]): count for run, count in total.items()})


def _runs(text: str, known: Container[str]) -> Iterable[tuple[str, str, str]]:
    found = text.split()
    general = [
        _ANY_NAME if each[0].islower() and each not in known and following != "(" else each
        for each, following in zip(found, [*found[1:], ""], strict=False)
    ]
    padded = ["", *general, ""] if found else []
    return zip(padded, padded[1:], padded[2:], strict=False)


def _tokens(path: str, lines: Sequence[str]) -> str:
    # A hunk may lie inside a comment, whose start it then lacks.
    text = (
        "\n".join(lines)
        if "/*" in "".join(lines)
        else "\n".join(filterfalse(_IN_A_COMMENT.match, lines))
    )
    code = " ".join(tokens.code(languages.of(path), text))
    return " ".join(_TOKEN.findall(code.replace("'", '"').replace("\ufeff", "")))
