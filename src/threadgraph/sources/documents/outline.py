"""What each syntax's parser gives: headings, prose, tables and fields, with their lines."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt

# These limits are in characters.
MOST_YAML, LONGEST_BLOCK, MOST_RENDERED = 64_000, 20_000, 2000
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_OTHER_LINK = re.compile(r"(?::\w+:)?`([^`<]+) <[^`>]+>`_*|\b(?:link|xref):[^\s\[]+\[([^\]]*)\]")
_BADGE = re.compile(r"\bstatus[-:] ?([^\W\d][\w ]*)", re.IGNORECASE)


class Element(NamedTuple):
    line: int
    """The first line of a page is 1."""
    text: str
    """A heading, paragraph or list item as written. Code and comments make no block."""
    level: int = 0
    """A heading's depth. Prose has 0."""
    label: str = ""
    """The name of a value in a field list or in front matter."""
    rows: tuple[list[str], ...] = ()
    """A table's cells. A table has no text."""


@dataclass
class PageOutline:
    blocks: list[Element] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    """The targets of named links, by their names in lower case."""
    anchors: list[str] = field(default_factory=list)
    """The names by which other documents can refer to this one."""
    problems: list[str] = field(default_factory=list)

    def add_fields(self, text: str, name: str, syntax: str = "YAML") -> None:
        """Adds front matter. YAML's values are all read as text, so a date keeps its spelling."""
        text = text[:MOST_YAML]
        try:
            values = tomllib.loads(text) if syntax == "TOML" else yaml.load(text, yaml.BaseLoader)
        except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError) as error:
            cause = getattr(error, "problem", None) or "it cannot be parsed"
            self.problems.append(f"{name} is not valid {syntax} ({cause}), and was read by line")
            self.blocks.insert(0, Element(1, text.replace(" = ", ": ")))
            return
        pairs = values.items() if isinstance(values, dict) else ()
        self.blocks[:0] = [Element(1, _flat(value), label=key) for key, value in pairs]


def rendered(text: str) -> str:
    """The words that a reader sees, line by line. A status badge becomes a labelled line."""
    shown, is_struck = [], False
    text = _OTHER_LINK.sub(r"\1\2", text[:MOST_RENDERED].replace(r"\<", "<"))
    for token in _INLINE.parseInline(text)[0].children or ():
        if re.match(r"s_open|s_close|</?(?:s|del|strike)>", token.content or token.type):
            is_struck = not is_struck
        elif token.type == "image" or token.content.startswith("<img"):
            badge = _BADGE.search(unquote(f"{token.attrs.get('src')}; {token.content}"))
            shown.append(f"\nStatus: {badge[1]}\n" if badge else "")
        elif token.type.endswith("break") or token.content.startswith("<br"):
            shown.append("\n")
        elif not is_struck and not re.match(r"<(?:!--|/|(?:a|span|b|em|strong)\b)", token.content):
            shown.append(token.content)
    return re.sub(r"[^\S\n]+", " ", re.sub(r"\*\*|\{#[^}]*\}", "", "".join(shown))).strip()


def _flat(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    text = ", ".join(str(name) for name in names if name and not isinstance(name, list | dict))
    # YAML leaves an emoji that is escaped as in JSON in two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
