"""Giving freed memory back to the system."""

import contextlib
import ctypes


def trim() -> None:
    """glibc keeps what was freed amid its heap until it is asked. Others have no such call."""
    with contextlib.suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
