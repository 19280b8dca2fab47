"""Markdown's outline, with its front matter."""

import re
from typing import Any

from markdown_it import MarkdownIt

from threadgraph.sources.documents.outline import Element, PageOutline

# Inline markup is left as written, which is several times quicker.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PREFORMATTED_HEADER = 5


def parse(text: str) -> PageOutline:
    found, environment = PageOutline(), dict[str, Any]()
    if front := _FRONT_MATTER.match(text):
        found.add_fields(front[2], "its front matter", "TOML" if front[1] == "+++" else "YAML")
        text = "\n" * front[0].count("\n") + text[front.end() :]
    rows: list[list[str]] = []
    tokens = _PARSER.parse(text, environment)
    for at, token in enumerate(tokens):
        line, before = token.map[0] + 1 if token.map else 0, tokens[at - 1]
        if token.type == "table_open":
            rows, table_line = [], line
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            found.blocks.append(Element(table_line, "", rows=tuple(rows)))
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            rows[-1].append(token.content)
        elif token.type == "inline":
            level = int(before.tag[1]) if before.type == "heading_open" else 0
            found.blocks.append(Element(line, token.content, level))
        elif token.type in ("fence", "code_block") and line <= _PREFORMATTED_HEADER:
            # Some proposals keep their headers in a block of code at the very top.
            pairs = re.findall(r"^ *([A-Z][\w -]{1,30}): +(.+)", token.content, re.MULTILINE)
            found.blocks += [Element(line, value, label=label) for label, value in pairs]
    references = environment.get("references", {})
    found.definitions = {name.casefold(): each["href"] for name, each in references.items()}
    return found
