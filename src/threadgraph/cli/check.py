"""The command that checks a change, for a terminal, a pull request's comment or its annotations."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from threadgraph.api.memory import Memory
from threadgraph.cli import output
from threadgraph.cli.command import Call, command_for, fail
from threadgraph.results.answers import ChangeFinding, Check


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    GITHUB = "github"


_Strict = Annotated[
    bool, Option("--strict", help="Exit with 1 if it repeats a revert or undoes a fix.")
]
_Format = Annotated[
    Format, Option(help="A pull request's comment is markdown, and its annotations github.")
]
_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


@command_for(Memory.check)
def check(call: Call, strict: _Strict = False, format: _Format = Format.TEXT, **given: Any) -> None:
    found = call.memory.check(**given)
    call.show(
        found, {Format.TEXT: _text, Format.MARKDOWN: _markdown, Format.GITHUB: _github}[format]
    )
    if found.unread:
        output.warn(f"Binary or too large, so checked only by path: {', '.join(found.unread[:10])}")
    if not found.findings:
        output.warn(f"Nothing found in {output.counted(found.files, 'changed file')}.")
    if strict and any(each.is_alarm for each in found.findings):
        raise fail()


def _text(found: Check) -> Iterator[str]:
    return output.paragraphs(
        [f"{_place(each)}  {each.headline}", *(f"  {line}" for line in _details(each))]
        for each in found.findings
    )


def _markdown(found: Check) -> Iterator[str]:
    """Quoted text goes in a code block, where it can make no link, image, mention or HTML."""
    for each in found.findings:
        lines = [_place(each), *_details(each)]
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", " ".join(lines)))])
        yield from (f"**{each.headline}**", "", f"{fence}text", *lines, fence, "")


def _github(found: Check) -> Iterator[str]:
    for each in found.findings:
        path, title = (text.translate(_PROPERTY_ESCAPES) for text in (each.path, each.headline))
        level, text = "warning" if each.is_alarm else "notice", "\n".join(_details(each))
        yield f"::{level} file={path},line={each.line},title={title}::{text.translate(_ESCAPES)}"


def _place(finding: ChangeFinding) -> str:
    return output.one_line(f"{finding.path}:{finding.line}" if finding.evidence else finding.path)


def _details(finding: ChangeFinding) -> Iterator[str]:
    for each in finding.evidence:
        name = each.id[:8] if finding.is_alarm else each.id
        yield f"{name}  {output.one_line(each.title)} ({each.timestamp[:10]})"
    if not finding.evidence:
        yield output.one_line(finding.reason)
    elif finding.reason != finding.evidence[-1].title:
        yield f"> {output.one_line(finding.reason)}"
