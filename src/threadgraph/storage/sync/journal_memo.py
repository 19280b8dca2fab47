"""Remembering that work on the whole journal is done, so that it waits for the next change.

A memo lives in the cache. Make it before the work starts, under the journal's lock.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from threadgraph.domain import ids
from threadgraph.errors import MirrorError
from threadgraph.storage.falkordb import journal_queries, standings
from threadgraph.storage.falkordb.graph import Graph, Head
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout, stat_of


class Memo:
    """A number that holds while some files, and what they were made from, stay as they are."""

    def __init__(self, path: Path, watched: Sequence[Path], made_from: Sequence[object]) -> None:
        self._path, self._watched, self._made_from = path, watched, made_from

    def read(self) -> int | None:
        try:
            state, number = self._path.read_text().split()
            return int(number) if state == self._state() else None
        except (OSError, ValueError):
            return None

    def keep(self, number: int) -> None:
        with contextlib.suppress(MirrorError):
            files.write(self._path, f"{self._state()} {number}".encode())

    def _state(self) -> str:
        return ids.digest(self._made_from, [stat_of(path) for path in self._watched])


def of_lines(layout: Layout, head: Head) -> Memo:
    """The version of the journal that the JSONL holds, whole and in order."""
    watched = [layout.records, layout.evidence, layout.journal_log]
    return Memo(layout.cache / "journal.memo", watched, [head.graph_id, head.epoch, layout.format])


def of_pages(graph: Graph, layout: Layout) -> Memo:
    """How many facts there are in facts.md and knowledge.json, if those are up to date."""
    head, version = graph.head(), journal_queries.versions(graph).facts
    # A supersession or a status retires facts without touching them.
    judged = standings.not_current(graph) if version else {}
    replaced = sorted((key, each.standing) for key, each in judged.items())
    made_from = [head.graph_id, head.epoch, version, replaced]
    return Memo(layout.cache / "facts.memo", [layout.facts_page, layout.knowledge], made_from)
