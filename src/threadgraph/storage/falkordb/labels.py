"""The parameters that give entries their second labels and their authors."""

from collections.abc import Iterable
from typing import Any

from threadgraph.domain import sources

LISTS = ("rewired", "documents", "decisions", "authors")
_LONGEST_NAME = 200


def add(
    parameters: dict[str, Any],
    key: str,
    source_kind: object,
    authors: Iterable[str],
    *,
    decides: bool,
    is_by_a_bot: bool,
) -> None:
    """The first author is the entry's own. A conversation has none, as it is private."""
    parameters["documents"] += [key] if source_kind == sources.DOCUMENT else []
    parameters["decisions"] += [key] if decides else []
    names = [] if source_kind == sources.CONVERSATION else dict.fromkeys(map(_name, authors))
    for place, name in enumerate(names):
        is_bot = (is_by_a_bot and not place) or name.endswith("[bot]")
        parameters["authors"] += [[key, name, is_bot]] if name else []


def _name(author: str) -> str:
    """Some people give their address as their name. Its host is left out."""
    printable = "".join(filter(str.isprintable, author[:_LONGEST_NAME]))
    return printable.partition("@")[0].strip()
