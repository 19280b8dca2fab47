"""The definitions in a file, found with tree-sitter."""

import importlib
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from threadgraph.symbols import languages
from threadgraph.symbols.languages import Language

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node, Query

FUNCTION, METHOD, CLASS, TYPE, CONSTANT = "function", "method", "class", "type", "constant"
CALLABLE = (FUNCTION, METHOD)
_SCOPE = "scope"
_KINDS = (FUNCTION, METHOD, CLASS, TYPE, CONSTANT, _SCOPE)
# These nodes belong to the definition that they hold, and the next ones to that which follows.
_WRAPPERS = ("decorated_definition", "export_statement", "template_declaration")
_PREFIXES = ("attribute_item", "decorator")
_NOT_OF_A_NAME = re.compile(
    r"(?<!operator)<.*>|(?<=\w)\[.*\]|^[*&]+|\.prototype\b|^(?:this|module)\."
)
_C_END = re.compile(r"\n\}(?:[\w *]*;)?[ \t]*(?://.*|/\*.*\*/)?\n")
_C_BODY = re.compile(r"(\)\n\{\n|\n\w.*\) \{\n)((?:(?!\}).*\n)*+)")
_LONGEST_NAME = 200
_DEEPEST = 20


class Symbol(NamedTuple):
    full_name: str
    """With the names of the definitions around it, as in `Client.send`."""
    kind: str
    parameters: str
    """Only where they tell overloads apart."""
    first: int
    last: int
    text: str

    @property
    def name(self) -> str:
        return self.full_name.rpartition(".")[2]

    @property
    def key(self) -> str:
        """What it is known by in its file."""
        return f"{self.full_name} {self.parameters}".rstrip()


@lru_cache(maxsize=64)
def in_file(path: str, text: str) -> tuple[Symbol, ...]:
    """In the order of their first lines. A generated or vendored file has none."""
    if not languages.is_source(path) or languages.is_generated(text):
        return ()
    language, text = languages.of(path), text.replace("\r\n", "\n")
    if not language.is_like_c:
        return tuple(_parsed(language, text, text))
    # Most parts are as in the version before, and a syntax error stays inside its part.
    found, above = list[Symbol](), 0
    for start, stop in pairwise([0, *(each.end() for each in _C_END.finditer(text)), len(text)]):
        symbols, count = _part(language, text[start:stop])
        for name, kind, parameters, first, last, own in symbols:
            found.append(Symbol(name, kind, parameters, above + first, above + last, own))
        above += count
    return tuple(found)


def around(symbols: Iterable[Symbol], first: int, last: int) -> Symbol | None:
    """The innermost definition that holds all of these lines."""
    holding = (each for each in symbols if each.first <= first and last <= each.last)
    return min(holding, key=lambda each: each.last - each.first, default=None)


@lru_cache(maxsize=8000)
def _part(language: Language, text: str) -> tuple[list[Symbol], int]:
    """Its definitions and its count of lines. Bodies are skipped, as #if often breaks them."""
    outline = _C_BODY.sub(lambda body: body[1] + "\n" * body[2].count("\n"), text)
    return [*_parsed(language, text, outline)], text.count("\n")


def _parsed(language: Language, text: str, outline: str) -> Iterator[Symbol]:
    """`outline` is what is parsed. Its lines stand where those of the text do."""
    lines, outer = text.split("\n"), list[tuple[int, str, str]]()
    for node, kind, name, parameters in _captured(language, outline):
        while outer and outer[-1][0] <= node.start_byte:
            outer.pop()
        _, owner, owner_kind = outer[-1] if outer else (0, "", "")
        is_local = kind == CONSTANT and owner_kind in CALLABLE
        if is_local or len(outer) > _DEEPEST:
            continue
        is_in_typedef = node.parent is not None and node.parent.type == "type_definition"
        full_name = f"{owner}.{name}" if owner and not is_in_typedef else name
        if kind == FUNCTION and ("." in name or owner_kind in (CLASS, TYPE, _SCOPE)):
            kind = METHOD
        outer.append((node.end_byte, full_name, kind))
        if kind != _SCOPE and full_name != owner:
            first, last = _lines_of(node)
            own = "\n".join(lines[first - 1 : last])
            yield Symbol(full_name, kind, parameters, first, last, own)


def _captured(language: Language, text: str) -> list[tuple["Node", str, str, str]]:
    """Each definition's node, kind, name and parameters, outer ones first."""
    from tree_sitter import Parser, QueryCursor

    grammar, query = _loaded(language)
    tree, found = Parser(grammar).parse(text.encode()), {}
    # Where two patterns fit one node, the earlier pattern wins.
    for _, captures in sorted(QueryCursor(query).matches(tree.root_node), key=lambda m: -m[0]):
        kind = next(each for each in _KINDS if each in captures)
        node = captures[kind][0]
        name, parameters = _declared(captures["name"][0], node)
        name = ".".join([*map(_plain_name, captures.get("owner", ())), name])
        if 0 < len(name) <= _LONGEST_NAME:
            parameters = parameters if language.has_overloads else ""
            found[node.start_byte, -node.end_byte] = node, kind, name, parameters
    return [found[place] for place in sorted(found)]


def _declared(name: "Node", definition: "Node") -> tuple[str, str]:
    """A name and its parameters. In C both lie inside declarators, as in `*name(int)`."""
    parameters = definition.child_by_field_name("parameters")
    while name.type.endswith("declarator") and name.named_children:
        parameters = name.child_by_field_name("parameters") or parameters
        name = name.child_by_field_name("declarator") or name.named_children[-1]
    return _plain_name(name), _squeezed(parameters)[: 2 * _LONGEST_NAME]


def _plain_name(node: "Node") -> str:
    if node.type == "reference_type":
        node = node.named_children[-1]
    return _NOT_OF_A_NAME.sub("", _squeezed(node)).replace("::", ".")


def _squeezed(node: "Node | None") -> str:
    return "".join(((node and node.text) or b"").decode(errors="replace").split())


def _lines_of(node: "Node") -> tuple[int, int]:
    start = node.parent if node.parent and node.parent.type in _WRAPPERS else node
    while (before := start.prev_named_sibling) and before.type in _PREFIXES:
        start = before
    row, column = node.end_point
    return start.start_point[0] + 1, row + 1 if column else row


@cache
def _loaded(language: Language) -> tuple["Grammar", "Query"]:
    import tree_sitter

    module, _, function = language.grammar.partition(".")
    grammar = tree_sitter.Language(getattr(importlib.import_module(module), function)())
    return grammar, tree_sitter.Query(grammar, language.query)
