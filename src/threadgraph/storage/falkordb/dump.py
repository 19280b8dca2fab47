"""`export-falkordb`: Cypher that makes the same nodes and edges in an empty graph."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from threadgraph.results.answers import GraphEdge, Subgraph
from threadgraph.results.nodes import Result
from threadgraph.storage.falkordb import templates
from threadgraph.storage.mirror import files

ONE_STATEMENT_NODES = 5_000
PART_CHARACTERS = 8_000_000
_PART_ROWS = 5_000
_OUR_FILE = re.compile(r"import(?:-\d{4,})?\.cypher")
# Line ends are spelt out so that an editor or git cannot convert them.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})

_Rows = dict[str, list[str]]
"""Cypher literals, by label or by edge type."""


class FalkorExport(Result):
    parts: list[str]
    """Statements to run in order. A small graph has just one."""
    nodes: int
    edges: int

    def save(self, output: str | os.PathLike[str]) -> list[Path]:
        """Write import.cypher, or numbered parts, in place of an earlier export.

        Args:
            output: The folder to write them in.
        """
        folder = Path(output)
        numbered = [f"import-{number + 1:04}.cypher" for number in range(len(self.parts))]
        paths = [folder / name for name in (numbered if len(numbered) > 1 else ["import.cypher"])]
        for path, part in zip(paths, self.parts, strict=True):
            files.write(path.absolute(), f"{part}\n".encode())
        for path in set(folder.iterdir()).difference(paths):
            if _OUR_FILE.fullmatch(path.name):
                files.remove(path)
        return paths


def render(subgraph: Subgraph) -> FalkorExport:
    """Write a subgraph as Cypher. Its nodes must come kind by kind, as in any Subgraph."""
    whole = _one_statement(subgraph) if len(subgraph.nodes) <= ONE_STATEMENT_NODES else None
    parts = [whole] if whole and len(whole) <= PART_CHARACTERS else _parts(subgraph)
    return FalkorExport(parts=parts, nodes=len(subgraph.nodes), edges=len(subgraph.edges))


def _one_statement(subgraph: Subgraph) -> str:
    nodes, edges = _rows(subgraph, numbered=False)
    steps = [_step("export/whole_nodes", *each) for each in nodes.items()]
    steps += [_step("export/whole_edges", *each) for each in edges.items()]
    return templates.filled("export/whole", steps="\n".join(["", *steps, ""]))


def _parts(subgraph: Subgraph) -> list[str]:
    nodes, edges = _rows(subgraph, numbered=True)
    first, *last = templates.statements("export/part_scaffold")
    steps = (
        _step(template, name, batch)
        for template, rows in (("export/part_nodes", nodes), ("export/part_edges", edges))
        for name in rows
        for batch in _batches(rows[name])
    )
    return [first, *steps, *last]


def _rows(subgraph: Subgraph, *, numbered: bool) -> tuple[_Rows, _Rows]:
    nodes: _Rows = {}
    edges: _Rows = {}
    number = {node.id: at for at, node in enumerate(subgraph.nodes)}
    for node in subgraph.nodes:
        scaffold = {"importing": number[node.id]} if numbered else {}
        properties = {"id": node.id} | node.properties | scaffold
        nodes.setdefault(node.kind.title(), []).append(_literal(properties))
    for edge in subgraph.edges:
        row = [number[edge.source], number[edge.target], _reason(edge) | edge.properties]
        edges.setdefault(edge.type, []).append(_literal(row))
    return nodes, edges


def _reason(edge: GraphEdge) -> dict[str, str]:
    return {"quote" if edge.type == "ASSERTS" else "mention": edge.why} if edge.why else {}


def _batches(rows: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for row in rows:
        if batch and (len(batch) == _PART_ROWS or size + len(row) > PART_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += len(row)
    yield batch


def _step(template: str, name: str, rows: list[str]) -> str:
    return templates.filled(template, name=name, rows="[\n" + ",\n".join(rows) + "\n]")


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_literal(item)}" for key, item in value.items()) + "}"
    return str(value).lower()
