"""The JSON in a file: one value, one on each line, or several run together."""

import contextlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

from threadgraph.domain import lines
from threadgraph.errors import InputError, LimitError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.quarantine import Quarantined, damage
from threadgraph.text import decoding
from threadgraph.values import limits, times

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_START = re.compile(r"\S")
_NEXT_VALUE = re.compile(r"^[{\[]", re.MULTILINE)


class Json(dict[str, Any]):
    """An object from another program. What is missing, or of another type, reads as empty."""

    def child(self, key: str) -> "Json":
        return Json(found) if isinstance(found := self.get(key), dict) else Json()

    def children(self, key: str) -> list["Json"]:
        return objects_in(self.get(key))

    def text(self, *keys: str) -> str:
        """The first of these values that is text and not empty."""
        for key in keys:
            if isinstance(value := self.get(key), str) and value:
                return limits.replace_unstorable(value)
        return ""

    def label(self, key: str) -> str:
        """A word such as a type or a role, in lower case."""
        return self.text(key).strip().lower()

    def instant(self, *keys: str) -> int | None:
        stated = filter(None, (lines.standard_timestamp(self.get(key)) for key in keys))
        return next((each for each in map(times.parse, stated) if each and each > 0), None)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Opens a file, and decompresses it if need be. Codex compresses its older rollouts."""
    with files.open_regular(path) as file:
        try:
            yield cast(BinaryIO, zstd.open(file)) if path.suffix.lower() == ".zst" else file
        except (zstd.ZstdError, EOFError) as error:
            raise InputError(f"{path} cannot be decompressed: {error}") from None


def whole(path: Path, problems: list[Quarantined]) -> Iterator[Json]:
    """Reads all objects, also those in arrays. `gh api --paginate` writes one after another."""
    check_size(path.stat().st_size, limits.EXPORT_BYTES)
    with files.open_regular(path) as file:
        text, at, decoder = decoding.decode(file.read()), 0, json.JSONDecoder()
    while start := _START.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
            problems.append(damage(str(path), line, "is not valid JSON, and a value was left out"))
            following = _NEXT_VALUE.search(text, start.end())
            at = following.start() if following else len(text)
        else:
            yield from objects_in(value)


def by_line(path: Path, problems: list[Quarantined], start: int = 0) -> Iterator[Json]:
    """Reads an object from each line, as a stream. Bad lines are reported together."""
    check_size(path.stat().st_size, limits.TRANSCRIPT_BYTES)
    bad: dict[str, list[int]] = {}
    with opened(path) as file:
        file.seek(start)
        for number, line in enumerate(decoding.lines_of(file, limits.LINE_BYTES), 1):
            check_size(file.tell(), limits.TRANSCRIPT_BYTES)
            if line is None:
                bad.setdefault("is over the limit of 16 MiB", []).append(number)
            elif line.strip():
                try:
                    yield from objects_in(json.loads(line))
                except (ValueError, RecursionError):
                    bad.setdefault("is not valid JSON", []).append(number)
    for cause, (first, *others) in bad.items():
        more = f", as were {len(others):,} more lines" if others else ""
        problems.append(damage(str(path), first, f"{cause}, and was left out{more}"))


def parsed(text: str) -> Json:
    """The object that a text holds, or else an empty one."""
    try:
        return next(iter(objects_in(json.loads(text))), Json())
    except (ValueError, RecursionError):
        return Json()


def objects_in(value: object) -> list[Json]:
    items = value if isinstance(value, list) else [value]
    inner = (each for item in items for each in (item if isinstance(item, list) else [item]))
    return [Json(each) for each in inner if isinstance(each, dict)]


def saved_at(path: Path) -> int:
    return path.stat().st_mtime_ns // 1000


def check_size(size: int, most: int) -> None:
    if size > most:
        raise LimitError(f"is over the limit of {most // 2**20:,} MiB for its format")
