"""The commands that walk and query the graph."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from threadgraph.api.memory import Memory
from threadgraph.cli import output, views
from threadgraph.cli.command import Call, command_for
from threadgraph.cli.inputs import text_argument
from threadgraph.cli.parameters import FROM_FILE_HELP
from threadgraph.decision_rules import standing
from threadgraph.errors import InputError, LimitError, NotFoundError
from threadgraph.results.answers import AnalysisList, Exported, GraphNode, GraphPath, Related, Table
from threadgraph.text import extracts
from threadgraph.values import limits

Parameters = Annotated[
    list[str] | None,
    Option("--param", help="NAME=VALUE, for $NAME. A value that is JSON is read as JSON."),
]
TableFormat = Annotated[str, Option("--format", help="table, json or csv.")]
_HASH = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@command_for(Memory.path)
def path(call: Call, via: list[str] | None, max_hops: int, **given: Any) -> None:
    found = call.memory.path(via=via, max_hops=max_hops, **given)
    if not call.show(found, lambda _: output.paragraphs(map(_hop_lines, found.paths))).paths:
        along = (
            f" along {', '.join(via)}. Only contains leads into a thread's entries" if via else ""
        )
        output.warn(
            f"There is no path of up to {output.counted(max_hops, 'hop')} between them{along}."
        )


@command_for(Memory.related)
def related(call: Call, depth: int, suggest: bool, **given: Any) -> None:
    found = call.memory.related(depth=depth, suggest=suggest, **given)
    if not call.show(found, _related_lines).results:
        output.warn(
            f"No unlinked thread is like {found.node.id}."
            if suggest
            else f"Nothing is within {output.counted(depth, 'hop')} of {found.node.id}."
        )


@command_for(Memory.cypher)
def cypher(
    call: Call,
    query: Annotated[str, Argument(help=f"The query. {FROM_FILE_HELP}")],
    params: Parameters = None,
    table_format: TableFormat = "table",
    **given: Any,
) -> None:
    print_table = _table_printer(call, table_format)
    text = text_argument(query, "query")
    print_table(call.memory.cypher(text, params=_parameter_values(params), **given))


@command_for(Memory.analyze, omit=["built_in_only"])
def analyze(
    call: Call,
    name: Annotated[
        str | None, Argument(help="An analysis or a .cypher file. Leave it out for the list.")
    ] = None,
    value: Annotated[str | None, Argument(help="Its target, or its first parameter.")] = None,
    params: Parameters = None,
    show: Annotated[bool, Option("--show", help="Print its Cypher, to adapt.")] = False,
    table_format: TableFormat = "table",
    **given: Any,
) -> None:
    print_table = _table_printer(call, table_format)
    if name is None:
        call.show(call.memory.analyses(), _analysis_lines)
        return
    analysis = call.memory.analysis(name, source=_file_text(name))
    if show:
        call.show(analysis, lambda _: analysis.source.splitlines())
        return
    values = _parameter_values(params)
    if value is not None:
        if not analysis.parameters:
            raise InputError(f"{analysis.name} declares no parameter for {value[:80]!r} to fill.")
        first, *others = analysis.parameters
        if not isinstance(first.default, int | float):
            values[first.name] = value
        elif not value.isdecimal() and any(each.name == "target" for each in others):
            values["target"] = value
        else:
            values[first.name] = _json_or_text(first.name, value)
    table = call.memory.analyze(analysis, params=values, **given)
    if table_format.lower() == "table" and not call.as_json:
        table.rows = [[*map(_with_short_hash, row)] for row in table.rows]
    print_table(table)


@command_for(Memory.export)
def export(
    call: Call,
    format: Annotated[
        str | None, Option(help="graphml, dot, mermaid, json or html. Else as --output ends.")
    ] = None,
    **given: Any,
) -> None:
    file = given.pop("output")
    file = None if str(file) == "-" else file
    text = call.memory.export(format, output=file, **given)
    if file is None:
        output.print_exactly(text)
    else:
        call.show(Exported(files=[str(file)]), lambda _: [f"Wrote {file}."])


@command_for(
    Memory.export_falkordb, "export-falkordb", "baseline-graph export-falkordb", omit=["output"]
)
def export_falkordb(
    call: Call,
    folder: Annotated[
        Path, Option("--output", "-o", help="The folder for import.cypher.", file_okay=False)
    ] = Path("falkordb-data"),
) -> None:
    made = call.memory.export_falkordb()
    written = [str(path) for path in made.save(folder)]
    load = "redis-cli -x GRAPH.QUERY exported <"
    where, how = written[0], f"{load} {shlex.quote(written[0])}"
    if len(written) > 1:
        where = f"{len(written)} parts in {folder}"
        how = f'for part in {shlex.quote(str(folder))}/import-*.cypher; do {load} "$part"; done'
    size = f"{output.counted(made.nodes, 'node')} and {output.counted(made.edges, 'edge')}"
    call.show(
        Exported(files=written, nodes=made.nodes, edges=made.edges),
        lambda _: [f"Wrote {size} to {where}. To load them into an empty graph:", f"  {how}"],
    )


def _with_short_hash(cell: Any) -> Any:
    return cell[:10] if isinstance(cell, str) and _HASH.fullmatch(cell) else cell


def _file_text(name: str) -> str | None:
    """Read the file of that name. If it is the name of an analysis, give None."""
    if not (name.lower().endswith(".cypher") or "/" in name):
        return None
    path = name.removeprefix("@")
    if not Path(path).expanduser().is_file():
        raise NotFoundError(f"There is no file {path[:200]!r}. `threadgraph analyze` lists names.")
    return text_argument(f"@{path}", "query")


def _table_printer(call: Call, table_format: str) -> Callable[[Table], object]:
    """The format is checked here, so that a wrong one is refused before the query runs."""
    if table_format.lower() not in ("table", "json", "csv"):
        raise InputError(f"The format must be table, json or csv, not {table_format!r}.")
    call.as_json |= table_format.lower() == "json"
    if table_format.lower() == "csv" and not call.as_json:
        return output.print_csv
    return lambda table: call.show(table, output.table_lines, views.table)


def _parameter_values(parameters: list[str] | None) -> dict[str, Any]:
    values = {}
    for parameter in parameters or ():
        name, has_value, text = parameter.partition("=")
        if not has_value:
            raise InputError(f"--param takes NAME=VALUE, not {parameter[:80]!r}.")
        values[name] = _json_or_text(name, text)
    return values


def _json_or_text(name: str, text: str) -> Any:
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text
    except RecursionError:
        raise LimitError(
            f"--param {name} is nested deeper than the limit of {limits.JSON_DEPTH} levels."
        ) from None


def _hop_lines(way: GraphPath) -> Iterator[str]:
    for node, edge in zip(way.nodes, [*way.edges, None], strict=True):
        yield _named(node)
        if edge:
            arrow = f"-{edge.type}->" if edge.source == node.id else f"<-{edge.type}-"
            yield f"    {arrow}{_quoted(edge.why)}"


def _related_lines(found: Related) -> Iterator[str]:
    for each in found.results:
        yield f"{each.score:5.3f}  {_named(each)}"
        if edge := each.edge:
            way = f"to {edge.target}" if edge.source == each.id else f"from {edge.source}"
            hops = output.counted(each.hops or 0, "hop")
            yield f"       {hops} · {edge.type} {way}"
            if edge.why:
                yield f"     {_quoted(edge.why)}"
        else:
            yield f"       shares: {each.why}"


def _analysis_lines(found: AnalysisList) -> Iterator[str]:
    width = max(len(each.name) for each in found.analyses)
    for each in found.analyses:
        yield f"{each.name:{width}}  {each.description}{'' if each.built_in else ' (yours)'}"
        for taken in each.parameters:
            has_default = not taken.required and taken.default is not None
            usage = f"{taken.name}={output.cell(taken.default)}" if has_default else taken.name
            usage = usage if taken.required else f"[{usage}]"
            yield f"{'':{width}}    {usage}  {taken.description}".rstrip()


def _named(node: GraphNode) -> str:
    """Give a node's id, and its label unless that only repeats the id."""
    label, name = node.label.casefold(), node.id.partition(":")[2].casefold()
    named = node.id if label in (name, name.replace("-", " ")) else f"{node.id}  {node.label}"
    named += standing.mark_of(node.properties)
    topic = node.properties.get("thread_topic")
    return f"{named}  ({topic})" if topic else named


def _quoted(why: str) -> str:
    return f'  "{extracts.shorten(why, 200)}"' if why else ""
