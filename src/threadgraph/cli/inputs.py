"""Text that a command takes from a file or from standard input."""

import contextlib
import os
import re
import sys

from threadgraph.cli import output
from threadgraph.errors import InputError
from threadgraph.text import decoding
from threadgraph.text.controls import inert
from threadgraph.values import limits

_LIKE_A_FILE = re.compile(r"\S{1,200}\.\w{1,8}")


def text_argument(value: str, name: str = "body") -> str:
    """The value is the text, but `-` reads standard input and `@FILE` a file that exists."""
    path = os.path.expanduser(value[1:]) if value.startswith("@") else ""
    if value != "-" and not (path and os.path.exists(path) and not os.path.isdir(path)):
        if _LIKE_A_FILE.fullmatch(path):
            output.warn(f"There is no file {path}, so the {name} is the text {value}.")
        return value
    # UTF-16 takes up to two bytes for each of UTF-8's.
    too_many = 2 * limits.BODY_BYTES + 8
    try:
        with open(path, "rb") if path else contextlib.nullcontext(sys.stdin.buffer) as source:
            data = source.read(too_many)
    except (OSError, AttributeError) as error:
        cause = getattr(error, "strerror", "it is closed")
        raise InputError(f"Cannot read {path or 'standard input'}: {cause}.") from error
    if len(data) == too_many:
        raise limits.oversized_body(name)
    if first_bad_line := decoding.first_bad_line(data):
        raise InputError(
            f"Line {first_bad_line} of {path or 'the input'} is not UTF-8. Save it as UTF-8."
        )
    return decoding.decode(data)


def confirm(question: str, *, default: bool = False) -> bool:
    choices = "[Y/n]" if default else "[y/N]"
    print(f"{inert(question)} {choices} ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    return answer.strip().lower() in ("y", "yes") or (default and answer == "\n")
