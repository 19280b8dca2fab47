"""`analyze`: named Cypher templates, ours and the store's own.

A template's opening comments describe it:

    // The first line says what it is for.
    // $days = 14: a parameter with a default, in JSON.
    // $node: a parameter that must be given. `node` and `entry` take a name, as `path` does.
    // $target = null: this one takes a file, a folder or a symbol, as `history` does.
    // then: cluster by links
    // then: add the standing of entry_id
    // then: quote the reason in why
"""

import json
import math
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from threadgraph.decision_rules import standing
from threadgraph.domain import sources
from threadgraph.enrich.backlog import Enricher
from threadgraph.errors import InputError, NotFoundError
from threadgraph.graph import naming
from threadgraph.graph.code_targets import CodeTargets
from threadgraph.results.answers import Analysis, AnalysisParameter, Table
from threadgraph.sources import commits
from threadgraph.storage.falkordb import raw, standings
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import decoding, reasons
from threadgraph.text.messages import Arg, message
from threadgraph.text.suggestions import did_you_mean
from threadgraph.values import ids, limits

_PARAMETER = re.compile(r"\$([A-Za-z_]\w*)\s*(?:=\s*(.*)|:(.*)|)", re.ASCII)
_STANDING = re.compile(r"then:\s*add the standing of (\w+)", re.IGNORECASE)
_REASON = re.compile(r"then:\s*quote the reason in (\w+)", re.IGNORECASE)
_LAST_STEP = re.compile(r"then:\s*cluster by (links|meaning)", re.IGNORECASE)
# An analysis of files may name CHANGED only for the sake of a symbol that is its target.
_OF_DIFFS = re.compile(r"<-\[:(?:CHANGED|RELANDS)\]")
# Each of these stands for whichever of them an analysis declares.
_SUBJECTS = ("target", "node", "file")
# With a shorter half-life, the weights of old commits would all round to 0.
_LEAST = {"days": 0, "half_life": 30}
# Enough to be over the limit on a query's length, in any encoding.
_MOST_BYTES = 4 * limits.QUERY_CHARACTERS + 8


def available(folder: Path | None) -> dict[str, Analysis]:
    """The built-in analyses and those in `folder`, which replace built-in ones of their name."""
    ours = raw.built_in_analyses().items()
    found = {name: parse(name, source, built_in=True) for name, source in ours}
    return dict(sorted((found | _in_folder(folder) if folder else found).items()))


def named(name: str, folder: Path | None) -> Analysis:
    known = available(folder)
    key = limits.check_label("analysis", name).casefold()
    if key not in known:
        advice = did_you_mean(key, {each: each for each in known})
        advice = advice or f"Use one of {', '.join(known)}."
        raise NotFoundError(f"There is no analysis {name[:80]!r}. {advice}")
    return known[key]


def parse(name: str, source: str, *, built_in: bool = False) -> Analysis:
    source = re.sub(r"\r\n?", "\n", source)
    comments = _opening_comments(source)
    declared = filter(None, map(_PARAMETER.fullmatch, comments))
    return Analysis(
        name=name,
        description=next((line for line in comments if line and line[0] != "$"), ""),
        parameters=[_parameter(*found.groups()) for found in declared],
        built_in=built_in,
        source=source,
    )


def defaults(source: str) -> dict[str, Any]:
    return {each.name: each.default for each in parse("", source).parameters if not each.required}


def run(
    graph: Graph,
    enricher: Enricher,
    code: CodeTargets,
    analysis: Analysis,
    given: Mapping[str, Any],
    *,
    limit: int | None,
    seconds: float,
) -> Table:
    most = limits.check_limit(limit)
    values = _values(analysis, given)
    # In a query that reads no path, a parameter called `target` means something else.
    has_target = "target" in values and ".path" in analysis.source
    values |= _meanings(graph, code, values, has_target=has_target)
    if most and "limit" in values:
        values["limit"] = most
    table = raw.run(graph, analysis.source, values, seconds)
    subject = str(values.get("target") or values.get("node"))
    if has_target or subject.startswith(("file:", "symbol:")):
        code.warn_of_missing_commits()
    if _OF_DIFFS.search(analysis.source) or "::" in subject:
        code.warn_of_unread_diffs()
    comments = _opening_comments(analysis.source)
    for step in filter(None, map(_LAST_STEP.fullmatch, comments)):
        from threadgraph.graph import clusters, similarity

        if step[1].lower() == "links":
            table = clusters.by_links(graph, table)
        else:
            model = similarity.vector_model(graph, enricher, code.notify)
            table = clusters.by_meaning(graph, table, model)
    table = Table(columns=table.columns, rows=table.rows[:most])
    for step in filter(None, map(_REASON.fullmatch, comments)):
        _quote_reasons(table, step[1])
    if found := next(filter(None, map(_STANDING.fullmatch, comments)), None):
        return _with_standing(graph, table, found[1])
    return table


def _meanings(
    graph: Graph, code: CodeTargets, values: Mapping[str, Any], *, has_target: bool
) -> dict[str, Any]:
    """What each parameter that takes a name is to hold."""

    def entry(name: str) -> str:
        if (node := naming.resolve(graph, name)).kind != "entry":
            raise InputError(f"The parameter entry must be an entry's id, not {node.id}.")
        return node.id

    meanings = {"entry": entry, "node": code.node}
    finders = meanings | {"target": code.target} if has_target else meanings
    named = (name for name in finders if values.get(name) is not None)
    return {name: finders[name](str(values[name])) for name in named}


def _place_of(table: Table, column: str) -> int:
    if column not in table.columns:
        raise InputError(f"The analysis has no column {column}, which its `then:` names.")
    return table.columns.index(column)


def _quote_reasons(table: Table, column: str) -> None:
    """Cut each message in a column down to the sentences that say why, or else to its title."""
    at = _place_of(table, column)
    for row in table.rows:
        title = (text := str(row[at] or "")).partition("\n")[0]
        spare = None if commits.purpose(title) == sources.REVERT else title
        row[at] = " ".join(reasons.best(title, text)) or spare or None


def _with_standing(graph: Graph, table: Table, column: str) -> Table:
    at = _place_of(table, column)
    names = [str(row[at]) for row in table.rows]
    names = [name if name.startswith(("entry:", "thread:")) else f"entry:{name}" for name in names]
    judged = standings.not_current(
        graph, filter(ids.is_usable, (n.partition(":")[2] for n in names))
    )
    cells = (judged[name].standing if name in judged else standing.CURRENT for name in names)
    rows = [
        [*row, cell if name.startswith("entry:") else None]
        for row, name, cell in zip(table.rows, names, cells, strict=True)
    ]
    return Table(columns=[*table.columns, "standing"], rows=rows)


def _values(analysis: Analysis, given: Mapping[str, Any]) -> dict[str, Any]:
    used = dict.fromkeys(re.findall(r"\$(\w+)", analysis.source))
    if own := next((name for name in _SUBJECTS if name in used), None):
        given = {own if k in _SUBJECTS and k not in used else k: v for k, v in given.items()}
    if unknown := [name for name in given if name not in used]:
        takes = ", ".join(used) or "none"
        raise InputError(f"{analysis.name} has no parameter {unknown[0][:80]!r}. It takes {takes}.")
    for each in analysis.parameters:
        value = given.get(each.name, each.default)
        if each.required and each.name not in given:
            what = each.description.rstrip(".") or "a value"
            problem = f"{analysis.name} needs `{each.name}`: {what}. Give it with "
            raise InputError(message(problem, Arg("params"), f" {each.name}=VALUE."))
        _check_type(each, value)
    return defaults(analysis.source) | dict(given)


def _check_type(parameter: AnalysisParameter, value: Any) -> None:
    """The engine would compare a number with text, find nothing, and not complain."""
    name, default = parameter.name, parameter.default
    least = _LEAST.get(name, -math.inf)
    if isinstance(default, bool):
        wanted, fits = "true or false", isinstance(value, bool)
    elif isinstance(default, int | float) or (default is None and name in _LEAST):
        wanted = f"a number, {least} or more" if name in _LEAST else "a number"
        fits = type(value) in (int, float) and value >= least
    else:
        return
    if not fits and value is not None:
        raise InputError(f"The parameter {name} must be {wanted}, not {repr(value)[:80]}.")


def _opening_comments(source: str) -> list[str]:
    lines = filter(None, (line.strip() for line in source.splitlines()))
    return [line.lstrip("/ \t") for line in takewhile(lambda line: line.startswith("//"), lines)]


def _parameter(name: str, with_default: str | None, description: str | None) -> AnalysisParameter:
    if with_default is None:
        return AnalysisParameter(name=name, description=(description or "").strip(), required=True)
    try:
        default, end = json.JSONDecoder(parse_constant=str).raw_decode(with_default)
        rest = with_default[end:].strip()
    except (ValueError, RecursionError):
        rest = with_default
    if rest == with_default or rest[:1] not in ("", ":"):
        text, _, rest = with_default.partition(": ")
        default = text.strip("' ")
    return AnalysisParameter(name=name, description=rest.lstrip(": "), default=default)


def _in_folder(folder: Path) -> dict[str, Analysis]:
    found = {}
    for path in sorted(folder.glob("[!.]*.cypher")):
        # A link arrives with a clone, and could show any file of the user's to an agent.
        if path.is_file() and not (path.is_symlink() or folder.is_symlink()):
            with open(path, "rb") as file:
                source = decoding.decode(file.read(_MOST_BYTES))
            # `analyze NAME --show > NAME.cypher` makes the file before the command runs.
            if source.strip():
                found[path.stem.casefold()] = parse(path.stem, source)
    return found
