"""Bytes as text: UTF-8, or what a byte order mark says."""

from collections.abc import Iterator
from typing import BinaryIO

import webencodings


def decode(data: bytes) -> str:
    return str(webencodings.decode(data, "utf-8")[0])


def lines_of(file: BinaryIO, longest: int) -> Iterator[str | None]:
    """The lines of a file that is too large to load. None stands for a line that is too long."""
    chunks, _ = webencodings.iter_decode(iter(lambda: file.read(1 << 20), b""), "utf-8")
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
    """The number of the first line with invalid bytes, which `decode` turns into U+FFFD."""
    try:
        webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        return error.object.count(b"\n", 0, error.start) + 1
    return None
