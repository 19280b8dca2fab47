"""What each syntax's parser gives: headings, prose and labelled values, with their lines."""

from dataclasses import dataclass, field
from typing import NamedTuple

import yaml

MOST_YAML_CHARACTERS = 64_000


class Block(NamedTuple):
    line: int
    """From 1."""
    text: str
    """As written, with its inline markup. Code and comments make no block."""
    level: int = 0
    """Of a heading. Prose has 0."""
    label: str = ""
    """Of a value in a table, a field list or front matter."""


@dataclass
class Outline:
    blocks: list[Block] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    """The targets of named links, by their names in lower case."""
    anchors: list[str] = field(default_factory=list)
    """The names by which other documents can refer to this one."""
    problems: list[str] = field(default_factory=list)

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.level]

    def add_table(self, line: int, rows: list[list[str]]) -> None:
        """Labels run down a table of two columns, or along the top of one with two rows."""
        is_across = len(rows) == 2 and len(rows[0]) == len(rows[1])
        pairs = [row for row in rows if len(row) == 2]
        pairs += map(list, zip(*rows, strict=True)) if is_across else ()
        self.blocks += [Block(line, value, label=label) for label, value in pairs if label]
        self.blocks += [Block(line, cell) for row in rows if len(row) != 2 for cell in row]

    def add_yaml(self, text: str, name: str) -> None:
        """Every value is read as text, so a date or a number keeps its spelling."""
        try:
            values = yaml.load(text[:MOST_YAML_CHARACTERS], yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            cause = getattr(error, "problem", None) or "it cannot be parsed"
            self.problems.append(f"{name} is not valid YAML ({cause}), and was read line by line")
            self.blocks.insert(0, Block(1, text))
            return
        pairs = values.items() if isinstance(values, dict) else ()
        self.blocks[:0] = [Block(1, _flat(value), label=key) for key, value in pairs]


def _flat(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return ", ".join(name for name in names if isinstance(name, str))
