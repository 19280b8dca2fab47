"""Bytes as text: UTF-8, or what a byte order mark says."""

import codecs
from typing import Any

import webencodings


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# The usual `replace` would turn each accent that a Windows editor saved into U+FFFD.
codecs.register_error("windows-1252", _as_windows_1252)


def decode(data: bytes) -> str:
    return str(webencodings.decode(data, "utf-8", errors="windows-1252")[0])


def first_bad_line(data: bytes) -> int | None:
    """Where the bytes stop being valid, for a reader that must report or refuse that."""
    try:
        webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        return error.object.count(b"\n", 0, error.start) + 1
    return None
