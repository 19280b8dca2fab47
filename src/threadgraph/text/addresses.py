"""Masking e-mail addresses, which imported text should not carry into git unasked."""

import re
from typing import Any

from threadgraph.text.json_texts import map_texts

MASK = "[address]"

# Only Latin letters count, because Chinese and Japanese put no space around an address.
_LETTER = "a-z0-9À-ÖØ-öø-ɏ"
_ADDRESS = re.compile(
    rf"(?<![{_LETTER}_.%+@-])(?<!://)(?<!\bssh )(?!(?<!<)git@)"  # It is no handle and no login.
    rf"(?:[{_LETTER}_.+-]|%(?!40))++(?:@|%40)"
    r"(?!v?\d+\.(?:\d+|x)\b)"  # It is no version.
    rf"(?>(?:[{_LETTER}-]+\.)+(?P<ending>xn--[a-z0-9]+|[a-z]{{2,}}))"
    r"(?!\d|:[\w~/])",  # No path on that host follows.
    re.IGNORECASE,
)
_FILE_ENDINGS = {*"png jpg jpeg gif svg webp js css json txt service socket timer".split()}


def masked(text: str) -> str:
    """Mask each address, but not `git@host:repo`, `pkg@1.2.3`, `logo@2x.png` or `@name`."""
    if "@" not in text and "%40" not in text:
        return text
    return _ADDRESS.sub(lambda m: m[0] if m["ending"].lower() in _FILE_ENDINGS else MASK, text)


def masked_in(value: Any) -> Any:
    """A JSON value, such as a record's line, with every text in it masked."""
    return map_texts(masked, value)
