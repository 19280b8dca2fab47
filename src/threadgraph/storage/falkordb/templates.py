"""Named Cypher templates, such as `threads/list`."""

import re
from functools import cache
from pathlib import Path

from threadgraph.decision_rules import standing
from threadgraph.domain.fold import CLOSED_STATUSES
from threadgraph.results.nodes import FILTER_FIELDS, OPTIONAL_FIELDS

_PACKAGE = Path(__file__).parents[2]
# Inside the package in a wheel, and at the top of the checkout in an editable install.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parents[1] / "cypher"
_SLOT = re.compile(r"/\*(\w+)\*/")
_INCLUDE = re.compile(r"/\*include ([\w/]+)\*/")
# Lists that are declared in Python. A template writes `/*name*/` in place of a copy.
_DECLARED = {
    "optional_fields": ", ".join(f".{name}" for name in OPTIONAL_FIELDS),
    "filter_values": ", ".join(f"coalesce(entry.{name}, '')" for name in FILTER_FIELDS),
    "statuses_out_of_force": ", ".join(
        f"'{status}'"
        for status, name in standing.BY_STATUS.items()
        if name not in standing.IN_FORCE
    ),
    "closed_statuses": ", ".join(f"'{status}'" for status in CLOSED_STATUSES),
}


def source(name: str) -> str:
    written = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    whole = _INCLUDE.sub(lambda part: source(part[1]).rstrip(), written)
    return _SLOT.sub(lambda slot: _DECLARED.get(slot[1], slot[0]), whole)


@cache
def text(name: str) -> str:
    """A template without comments and layout, since the engine logs the text of each write."""
    lines = (line.strip() for line in source(name).splitlines())
    return " ".join(line for line in lines if line and not line.startswith("//"))


def filled(template: str, **pieces: str) -> str:
    """A template with each `/*name*/` replaced by its piece. Slots in a piece stay as they are."""
    return _SLOT.sub(lambda slot: pieces[slot[1]], text(template))


def statements(name: str) -> list[str]:
    return [statement.strip() for statement in text(name).split(";") if statement.strip()]
