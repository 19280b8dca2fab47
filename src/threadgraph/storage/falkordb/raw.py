"""Running a user's own Cypher, read-only."""

import contextlib
import math
import re
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from threadgraph.errors import EngineError, InputError, LimitError, TimeLimitError
from threadgraph.results.answers import Table
from threadgraph.storage.falkordb import scratch, templates
from threadgraph.storage.falkordb.connection import QueryError
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text.messages import Arg, message
from threadgraph.values import limits

_NOT_CODE = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.DOTALL
)
_TOKEN = re.compile(r"[.$:]\s*\w+|\w+|[{}]")
_DEEPEST_BRACKETS = 100
# What can grow without bound, or run for long, within one step of a plan.
_UNBOUNDED = re.compile(
    r"\b(?:range|reduce|replace|replaceRegEx)\s*\(|\balgo\.|\bIN\b[^\]]*\|", re.I
)
_SECONDS_BESIDE_WRITERS = 1.0
_SYNTAX_ERROR = re.compile(
    r"errMsg: (.*?) line: (\d+), column: (\d+), offset: \d+ errCtx: (.*) errCtxOffset", re.DOTALL
)
_BOOKKEEPING = set("record vectors packed terms mentions mined home sightings rivals diff".split())


def run(graph: Graph, query: str, parameters: Mapping[str, Any], seconds: float) -> Table:
    check_query(limits.check_query(query))
    _check_parameters(parameters)
    if not 0 < seconds < 86_400:
        raise InputError(f"The time limit must be above 0 seconds and under a day, not {seconds}.")
    query = _without_ending(query)
    result = _send(graph, query, parameters, seconds)
    columns = [str(name) for _, name in result.header]
    rows = result.result_set
    if not graph.connection.is_embedded and len(rows) == _row_cap(graph):
        rows = _uncapped(graph, query, parameters, seconds, columns)
    return Table(columns=columns, rows=[[plain(cell) for cell in row] for row in rows])


def built_in_analyses() -> dict[str, str]:
    """The Cypher of each built-in analysis, by name."""
    paths = (templates.FOLDER / "analyses").glob("*.cypher")
    return {path.stem: templates.source(f"analyses/{path.stem}") for path in paths}


def check_query(query: str) -> None:
    """Refuse what would crash the engine or have it fetch a file."""
    code = _NOT_CODE.sub(lambda found: " " if found[0][0] == "/" else " x ", query)
    if not code.strip(" ;\n\t\r"):
        raise InputError("The query is blank. docs/reference/schema.md has examples.")
    if re.search(r"\bLOAD\s+CSV\b", code, re.IGNORECASE):
        raise InputError(
            message("LOAD CSV is not allowed. Pass the values with ", Arg("params"), ".")
        )
    depth = 0
    for bracket in re.findall(r"[][(){}]", code):
        depth += 1 if bracket in "[({" else -1
        if depth > _DEEPEST_BRACKETS:
            raise LimitError(
                f"The query nests brackets deeper than the limit of {_DEEPEST_BRACKETS}."
            )
    tokens = [token.upper() for token in _TOKEN.findall(code)]
    ends_in_call = [False]
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token in ("}", "UNION") and len(ends_in_call) > 1 and ends_in_call[-1]:
            raise InputError(
                "A subquery that ends in a procedure call crashes the engine. "
                "End it with RETURN: CALL { CALL db.labels() YIELD label RETURN label }."
            )
        if token == "{":
            ends_in_call.append(False)
        elif token == "}" and len(ends_in_call) > 1:
            ends_in_call.pop()
        elif token in ("CALL", "RETURN"):
            ends_in_call[-1] = token == "CALL" and following != "{"


def plain(value: Any) -> Any:
    """An engine value as JSON. A node or an edge is its properties, without our bookkeeping."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if hasattr(value, "properties"):
        shown = {key: item for key, item in value.properties.items() if key not in _BOOKKEEPING}
        kind = {"type": value.relation} if hasattr(value, "relation") else {"labels": value.labels}
        return plain(shown | kind)
    if hasattr(value, "nodes"):
        ids = {node.id: node.properties.get("id") for node in value.nodes()}
        edges = [
            plain(edge) | {"source": ids.get(edge.src_node), "target": ids.get(edge.dest_node)}
            for edge in value.edges()
        ]
        return {"nodes": plain(value.nodes()), "edges": edges}
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _without_ending(query: str) -> str:
    """Cut off a last semicolon and comments, which the engine takes for a second statement."""
    code = _NOT_CODE.sub(lambda found: (" " if found[0][0] == "/" else "x") * len(found[0]), query)
    return query[: len(code.rstrip("; \t\r\n"))]


def _send(graph: Graph, query: str, parameters: Mapping[str, Any], seconds: float) -> Any:
    try:
        return _ask(graph, query, parameters, seconds)
    except QueryError as error:
        if "timed out" in str(error):
            problem = f"The query passed its time limit of {seconds:g} s. Narrow it"
            longer = message(", or raise ", Arg("timeout"))
            raise TimeLimitError(message(problem, longer, ".")) from error
        if "read-only" in str(error):
            raise InputError(
                "Cypher is read-only here, so a query cannot create, change or delete anything."
            ) from error
        raise InputError(f"The query failed: {_in_plain_words(str(error))}") from error


def _ask(graph: Graph, query: str, parameters: Mapping[str, Any], seconds: float) -> Any:
    """Run a query on the engine for a second, then on a copy. An unstoppable one starts there."""
    # Not repeatable: if this query is what stopped the engine, it would do so again.
    send = partial(graph.connection.query, graph.name, query, parameters, repeatable=False)
    if not graph.connection.is_embedded or query in _own_queries():
        return send(seconds=seconds)
    if not _UNBOUNDED.search(_NOT_CODE.sub(" ", query)):
        try:
            return send(seconds=min(seconds, _SECONDS_BESIDE_WRITERS))
        except QueryError as error:
            if "timed out" not in str(error) or seconds <= _SECONDS_BESIDE_WRITERS:
                raise
        seconds -= _SECONDS_BESIDE_WRITERS
    return scratch.query(graph, query, parameters, seconds)


@cache
def _own_queries() -> set[str]:
    return set(map(_without_ending, built_in_analyses().values()))


def _in_plain_words(error: str) -> str:
    if found := _SYNTAX_ERROR.match(error):
        problem, line, column, context = found.groups()
        return f"{problem}, at line {line}, column {column}, in: {context}"
    return error.removeprefix("errMsg: ")


def _row_cap(graph: Graph) -> int:
    with contextlib.suppress(QueryError):
        return int(graph.command("GRAPH.CONFIG", "GET", "RESULTSET_SIZE")[1])
    return -1


def _uncapped(
    graph: Graph, query: str, parameters: Mapping[str, Any], seconds: float, columns: list[str]
) -> Any:
    """Run again a query whose rows the server cut off, with the rows collected into one."""
    names = ", ".join(f"`{column}`" for column in columns)
    wrapped = templates.filled("graph/collect_rows", columns=names, query=query)
    try:
        return _send(graph, wrapped, parameters, seconds).result_set[0][0]
    except InputError as error:
        raise EngineError(
            "The server cut the result off at its RESULTSET_SIZE. Name each column with AS so that "
            "the rows can be collected, or page with SKIP and LIMIT."
        ) from error


def _check_parameters(parameters: Mapping[str, Any]) -> None:
    if limits.depth_of(dict(parameters)) > limits.JSON_DEPTH:
        raise LimitError(
            f"A parameter is nested deeper than the limit of {limits.JSON_DEPTH} levels."
        )
    for name, value in parameters.items():
        if not re.fullmatch(r"[A-Za-z_]\w{0,99}", name, re.ASCII):
            raise InputError(f"{name[:80]!r} is not a parameter name. Use letters, digits and _.")
        _check_value(name, value)


def _check_value(name: str, value: Any) -> None:
    """Refuse all but plain JSON. The client would paste any other type into the query as code."""
    if type(value) is dict:
        if not all(type(key) is str and key and "`" not in key for key in value):
            raise InputError(
                f"The parameter {name} has a key that is blank, not text, or holds a backtick."
            )
        _check_value(name, [*value, *value.values()])
    elif type(value) in (list, tuple):
        for item in value:
            _check_value(name, item)
    elif isinstance(value, str):
        limits.check_text(f"parameter {name}", value)
    elif value is not None and not (type(value) in (bool, int, float) and abs(value) < 2**63):
        raise InputError(f"The parameter {name} must be JSON, with finite numbers below 2^63.")
