"""`analyze`: named Cypher templates, ours and the store's own.

A template's opening comments describe it:

    // The first line says what it is for.
    // $days = 14: a parameter with a default, in JSON.
    // $node: a parameter that must be given. `node` and `entry` take a name, as `path` does.
    // then: cluster by links
"""

import json
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from threadgraph.errors import InputError, NotFoundError
from threadgraph.mirror import files
from threadgraph.model import limits
from threadgraph.model.answers import Analysis, AnalysisParameter, Table
from threadgraph.store import raw, templates
from threadgraph.threads import lookup
from threadgraph.traverse import naming
from threadgraph.workspace import Workspace

FOLDER = "analyses"
_PARAMETER = re.compile(r"\$([A-Za-z_]\w*)\s*(?:=\s*(.*)|:(.*)|)", re.ASCII)
_LAST_STEP = re.compile(r"then:\s*cluster by (links|meaning)", re.IGNORECASE)
# Enough to be over the limit on a query's length, in any encoding.
_MOST_BYTES = 4 * limits.QUERY_CHARACTERS + 8


def available(workspace: Workspace, *, built_in_only: bool) -> dict[str, Analysis]:
    """The store's own file takes the place of ours if they have one name."""
    found = _in_folder(templates.FOLDER / FOLDER, built_in=True)
    if not built_in_only:
        found |= _in_folder(workspace.layout.home / FOLDER, built_in=False)
    return dict(sorted(found.items()))


def named(workspace: Workspace, name: str, *, built_in_only: bool) -> Analysis:
    known = available(workspace, built_in_only=built_in_only)
    key = limits.check_label("analysis", name).casefold()
    if key not in known:
        advice = lookup.did_you_mean(key, {each: each for each in known})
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
    workspace: Workspace,
    analysis: Analysis,
    given: Mapping[str, Any],
    *,
    limit: int | None,
    seconds: float,
) -> Table:
    most = limits.check_limit(limit)
    values = _values(analysis, given)
    for name in values.keys() & {"node", "entry"}:
        node = naming.resolve(workspace, str(values[name]))
        if name == "entry" and node.kind != name:
            raise InputError(f"The parameter entry must be an entry's id, not {node.id}.")
        values[name] = node.id
    if most and "limit" in values:
        values["limit"] = most
    table = raw.run(workspace.graph, analysis.source, values, seconds)
    for step in filter(None, map(_LAST_STEP.fullmatch, _opening_comments(analysis.source))):
        from threadgraph.traverse import clusters

        group = clusters.by_links if step[1].lower() == "links" else clusters.by_meaning
        table = group(workspace, table)
    return Table(columns=table.columns, rows=table.rows[:most])


def _values(analysis: Analysis, given: Mapping[str, Any]) -> dict[str, Any]:
    used = dict.fromkeys(re.findall(r"\$(\w+)", analysis.source))
    if unknown := [name for name in given if name not in used]:
        takes = ", ".join(used) or "none"
        raise InputError(f"{analysis.name} has no parameter {unknown[0][:80]!r}. It takes {takes}.")
    for each in analysis.parameters:
        value = given.get(each.name, each.default)
        if each.required and each.name not in given:
            what = each.description.rstrip(".") or "a value"
            raise InputError(
                f"{analysis.name} needs `{each.name}`: {what}. "
                f"Give it with --param {each.name}=VALUE."
            )
        # The engine would compare a number with text, find nothing, and not complain.
        if isinstance(each.default, int | float) and isinstance(value, str):
            wanted = "true or false" if isinstance(each.default, bool) else "a number"
            raise InputError(f"The parameter {each.name} must be {wanted}, not {value[:80]!r}.")
    return defaults(analysis.source) | dict(given)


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


def _in_folder(folder: Path, *, built_in: bool) -> dict[str, Analysis]:
    found = {}
    for path in sorted(folder.glob("[!.]*.cypher")):
        # A link arrives with a clone, and could show any file of the user's to an agent.
        if path.is_file() and (built_in or not (path.is_symlink() or folder.is_symlink())):
            with open(path, "rb") as file:
                source = files.decode(file.read(_MOST_BYTES)).text
            # `analyze NAME --show > NAME.cypher` makes the file before the command runs.
            if source.strip():
                found[path.stem.casefold()] = parse(path.stem, source, built_in=built_in)
    return found
