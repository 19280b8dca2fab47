"""Where prose names a definition."""

import re

from threadgraph.symbols import tokens

_NAME = re.compile(
    r"(`?)\b([A-Za-z_]\w{0,99}(?:(?:\.|::|#)[A-Za-z_]\w{0,99}){0,5})\b(`|\((?!s\)))?"
)
_JOINT = re.compile(r"::|(?<=\w)#")


def dotted(name: str) -> str:
    """`Client::send()` and `Client#send` as `Client.send`."""
    return _JOINT.sub(".", name.removesuffix("()").replace(".prototype.", "."))


def in_prose(text: str) -> set[str]:
    """The words that are written as code. A plain word counts only in backticks or as a call."""
    return {
        dotted(name)
        for opening, name, after in _NAME.findall(text)
        if after == "("
        or (opening and after)
        or not name.isalnum()
        or tokens.looks_like_a_name(name)
    }
