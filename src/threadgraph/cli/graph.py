"""The commands that walk and query the graph."""

import json
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Argument, Option

from threadgraph.cli import output
from threadgraph.cli.frame import Call, NodeName, command, text_argument
from threadgraph.errors import InputError, LimitError
from threadgraph.model import limits
from threadgraph.model.answers import Paths, Table

Via = Annotated[
    list[str] | None, Option(help="Only along this edge type. Repeat it, or use commas.")
]
Parameters = Annotated[
    list[str] | None,
    Option("--param", help="NAME=VALUE, for $NAME. A value that is JSON is read as JSON."),
]
TableFormat = Annotated[str, Option("--format", help="table, json or csv.")]
Timeout = Annotated[float, Option(help="Give up after this many seconds.")]


@command(
    "path", "auth-redesign api-design", "thread:api entity:Redis --via references,contains --all"
)
def path(
    call: Call,
    a: NodeName,
    b: NodeName,
    via: Via = None,
    max_hops: Annotated[int, Option(help="The longest path to look for.")] = limits.PATH_HOPS,
    every: Annotated[bool, Option("--all", help="Show every path that is as short.")] = False,
) -> None:
    """Show how two things are connected, and why each hop exists."""
    call.show(call.memory.path(a, b, via=via, max_hops=max_hops, all=every), _path_lines)


@command("cypher", "'MATCH (t:Thread {status: $status}) RETURN t.topic' --param status=OPEN")
def cypher(
    call: Call,
    query: Annotated[
        str, Argument(help="The query. @FILE reads a file and - reads standard input.")
    ],
    parameters: Parameters = None,
    table_format: TableFormat = "table",
    timeout: Timeout = limits.CYPHER_SECONDS,
) -> None:
    """Run a read-only Cypher query."""
    show = table_printer(call, table_format)
    show(
        call.memory.cypher(
            text_argument(query, "query"), params=parsed(parameters), timeout=timeout
        )
    )


def table_printer(call: Call, table_format: str) -> Callable[[Table], None]:
    printers: dict[str, Callable[[Table], None]]
    printers = {"table": output.print_table, "json": output.print_json, "csv": output.print_csv}
    if table_format.lower() not in printers:
        raise InputError(f"The format must be table, json or csv, not {table_format!r}.")
    return printers["json" if call.as_json else table_format.lower()]


def parsed(parameters: list[str] | None) -> dict[str, Any]:
    values = {}
    for parameter in parameters or ():
        name, has_value, text = parameter.partition("=")
        if not has_value:
            raise InputError(f"--param takes NAME=VALUE, not {parameter[:80]!r}.")
        try:
            values[name] = json.loads(text, parse_constant=str)
        except ValueError:
            values[name] = text
        except RecursionError:
            raise LimitError(
                f"--param {name} is nested deeper than the limit of {limits.JSON_DEPTH} levels."
            ) from None
    return values


def _path_lines(found: Paths) -> Iterator[str]:
    if not found.paths:
        output.warn("There is no path between them.")
    for place, each in enumerate(found.paths):
        yield from [""] * (place > 0)
        for node, edge in zip(each.nodes, [*each.edges, None], strict=True):
            yield f"{node.id}  {node.label}".rstrip()
            if edge:
                arrow = f"-{edge.type}->" if edge.source == node.id else f"<-{edge.type}-"
                yield f"    {arrow}" + (f'  "{output.one_line(edge.why)}"' if edge.why else "")
