"""reStructuredText's outline. No directive reads a file or runs anything."""

import re
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states

from threadgraph.sources.documents.outline import Element, PageOutline

_QUIET = 5
_HEADERS = re.compile(r"\s*[A-Z][\w-]*: .*\n[A-Z][\w-]*: ")


class _AsWritten(states.Inliner):
    """Leaves inline markup as text, as most roles are Sphinx's and unknown here."""

    def init_customizations(self, settings: Any) -> None:
        # It builds its patterns from the attributes of the object's own class.
        usual = states.Inliner()
        usual.init_customizations(settings)
        self.patterns = usual.patterns

    def parse(self, text: str, *_: Any, **__: Any) -> Any:
        return [nodes.Text(text)], []


def parse(text: str) -> PageOutline:
    document, found = utils.new_document("", _settings().copy()), PageOutline()
    rst.Parser(rfc2822=bool(_HEADERS.match(text)), inliner=_AsWritten()).parse(text, document)
    _add(found, document, 0)
    return found


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = _QUIET
    settings.syntax_highlight, settings.line_length_limit = "none", 2**31
    return settings


def _add(found: PageOutline, parent: nodes.Element, depth: int) -> None:
    for node in parent.children:
        line = node.line or parent.line or 1
        if isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            # A title's own line is that of its underline.
            found.blocks.append(Element(max(line - 1, 1), node.astext(), depth))
        elif isinstance(node, nodes.paragraph | nodes.term | nodes.line):
            found.blocks.append(Element(line, node.astext()))
        elif isinstance(node, nodes.field):
            found.blocks.append(Element(line, node[1].astext(), label=node[0].astext()))
        elif isinstance(node, nodes.table):
            rows = [[cell.astext() for cell in row] for row in node.findall(nodes.row)]
            found.blocks.append(Element(line, "", rows=tuple(rows)))
        elif isinstance(node, nodes.target):
            if "refuri" in node:
                found.definitions |= dict.fromkeys(node["names"], node["refuri"])
            else:
                found.anchors += node["names"]
        elif isinstance(node, nodes.Element) and not isinstance(node, nodes.system_message):
            _add(found, node, depth + isinstance(node, nodes.section))
