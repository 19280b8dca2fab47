"""Named Cypher templates, such as `threads/list`."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and at the top of the checkout in an editable install.
FOLDER = (
    _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent.parent / "cypher"
)


def source(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


@cache
def text(name: str) -> str:
    """Without comments and layout, as the engine writes each write's text to its log."""
    lines = (line.strip() for line in source(name).splitlines())
    return " ".join(line for line in lines if line and not line.startswith("//"))


def statements(name: str) -> list[str]:
    return [statement.strip() for statement in text(name).split(";") if statement.strip()]
