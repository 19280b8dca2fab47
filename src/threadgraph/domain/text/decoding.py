"""Bytes as text: UTF-8, or what a byte order mark says."""

import codecs
from collections.abc import Iterator
from typing import Any, BinaryIO

import webencodings


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# The usual `replace` would turn each accent that a Windows editor saved into U+FFFD.
codecs.register_error("windows-1252", _as_windows_1252)


def decode(data: bytes) -> str:
    return str(webencodings.decode(data, "utf-8", errors="windows-1252")[0])


def lines_of(file: BinaryIO, longest: int) -> Iterator[str | None]:
    """For a file too large to load. None stands for a line that is too long."""
    chunks, _ = webencodings.iter_decode(
        iter(lambda: file.read(1 << 20), b""), "utf-8", "windows-1252"
    )
    pieces, size = list[str](), 0
    for chunk in chunks:
        *ends, start = chunk.split("\n")
        for end in ends:
            yield "".join([*pieces, end]) if size + len(end) <= longest else None
            pieces, size = [], 0
        size += len(start)
        pieces = [*pieces, start] if size <= longest else []
    yield "".join(pieces) if size <= longest else None


def first_bad_line(data: bytes) -> int | None:
    """Where the bytes stop being valid, for a reader that must report or refuse that."""
    try:
        webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        return error.object.count(b"\n", 0, error.start) + 1
    return None
