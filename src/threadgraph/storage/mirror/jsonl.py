"""Reading and writing JSON lines. A bad line is named and kept, and the rest is read."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO, TypeVar

from threadgraph.domain import records
from threadgraph.domain.lines import ORIGINAL_TIMESTAMP, NotARecordError
from threadgraph.domain.records import Line, Record
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.quarantine import TOO_DEEP, UNDATED, UNSTORABLE, Quarantined, damage
from threadgraph.text import decoding
from threadgraph.values import limits

_T = TypeVar("_T")

CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}")
_MAY_BE_UNSTORABLE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_OBJECT_START = re.compile(r'\{"id": ?"')
_MOST_RESCUES = 100


def _without_repeats(pairs: list[tuple[str, Any]]) -> Line:
    """Refuse a repeated key. Halves of two lines can join into one valid object."""
    line = dict(pairs)
    if len(line) < len(pairs) and any(line[key] != value for key, value in pairs):
        raise ValueError
    return line


# Not strict, so that a tab typed into a string reads as a tab.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)


def render(lines: Iterable[Line]) -> bytes:
    return "".join(f"{records.encode(line)}\n" for line in lines).encode()


def read(
    path: str,
    convert: Callable[[Line], _T],
    quarantined: list[Quarantined],
    skip: re.Pattern[bytes] | None = None,
) -> list[_T]:
    """Convert each line that `skip` does not match. An unreadable file raises OSError."""
    found: list[_T] = []
    try:
        file = files.open_regular(path)
    except FileNotFoundError:
        return found
    with file:
        for number, raw in enumerate(_raw_lines(file), 1):
            if raw is None:
                quarantined.append(damage(path, number, "is over the limit of 16 MiB a line", None))
                continue
            if skip and skip.fullmatch(raw):
                continue
            lines, problem = _parse_line(raw)
            for line in lines:
                try:
                    found.append(convert(line))
                except NotARecordError as error:
                    problem = (str(error), True)
                else:
                    problem = problem or _doubt_about_time(line, found[-1])
            if problem:
                quarantined.append(Quarantined(path, number, problem[0], raw, is_damage=problem[1]))
    return found


def storable(value: Any) -> Any:
    """A JSON value with each NUL and lone surrogate replaced."""
    if isinstance(value, str):
        return limits.replace_unstorable(value)
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return [storable(item) for item in value] if isinstance(value, list) else value


def _doubt_about_time(line: Line, made: object) -> tuple[str, bool] | None:
    is_undated = isinstance(made, Record) and ORIGINAL_TIMESTAMP in made.line
    return (UNDATED, False) if is_undated and ORIGINAL_TIMESTAMP not in line else None


def _raw_lines(file: BinaryIO) -> Iterator[bytes | None]:
    """Each line, or None for one that is too long, which is never held whole."""
    # Lines are split as bytes, which UTF-16 does not allow.
    is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file.seek(0)
    source = io.BytesIO(decoding.decode(file.read()).encode()) if is_wide else file
    while raw := source.readline(limits.LINE_BYTES + 2):
        if len(raw) <= limits.LINE_BYTES or len(raw.rstrip(b"\r\n")) <= limits.LINE_BYTES:
            yield raw
            continue
        while raw and not raw.endswith(b"\n"):
            raw = source.readline(1 << 20)
        yield None


def _parse_line(raw: bytes) -> tuple[list[Line], tuple[str, bool] | None]:
    """The objects on a line, what is wrong with it, and whether that is damage."""
    try:
        text = raw.removeprefix(codecs.BOM_UTF8).decode().strip().rstrip("\x1a")
    except UnicodeDecodeError:
        return [], ("is not valid UTF-8", True)
    if not text or (text[0] != "{" and CONFLICT_MARKER.fullmatch(text)):
        return [], None
    too_deep = TOO_DEEP, True
    try:
        lines, is_whole = _objects_in(text)
    except RecursionError:
        return [], too_deep
    may_be_deep = text.count("{") + text.count("[") > limits.JSON_DEPTH
    if may_be_deep and limits.depth_of(lines) > limits.JSON_DEPTH + 1:
        return [], too_deep
    problem = None if is_whole else ("is not a whole JSON object", True)
    may_be_unstorable = "\x00" in text or _MAY_BE_UNSTORABLE.search(text)
    if may_be_unstorable and (cleaned := storable(lines)) != lines:
        return cleaned, problem or (UNSTORABLE, False)
    return lines, problem


def _objects_in(text: str) -> tuple[list[Line], bool]:
    """An append after a torn line, or after a missing newline, puts two objects on one line."""
    lines: list[Line] = []
    at, failures = 0, 0
    while at < len(text) and failures < _MOST_RESCUES:
        try:
            value, end = _DECODER.raw_decode(text, at)
        except ValueError:
            value, end = None, at
        if isinstance(value, dict):
            lines.append(value)
            if end == len(text):
                break
            at = end + len(text[end : end + 16]) - len(text[end : end + 16].lstrip(" \t\r,\ufeff"))
        else:
            failures += 1
            later = _OBJECT_START.search(text, at + 1)
            at = later.start() if later else len(text)
    return lines, failures == 0


def ends_a_line(path: str) -> bool:
    """Whether a line can be appended: not to a torn one, nor to a file that was saved as UTF-16."""
    try:
        return _end_of(path, 2) in (b"", b"}\n")
    except OSError:
        return False


def would_come_last(record: Record, path: str) -> bool:
    try:
        lines = _end_of(path, 1 << 16).splitlines()
        return not lines or Record.of(json.loads(lines[-1])).order < record.order
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def _end_of(path: str, size: int) -> bytes:
    try:
        with files.open_regular(path) as file:
            file.seek(max(file.seek(0, io.SEEK_END) - size, 0))
            return file.read()
    except FileNotFoundError:
        return b""
