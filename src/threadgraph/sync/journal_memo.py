"""Remembering that work on the whole journal is done, so that it waits for the next change."""

import contextlib

from threadgraph.errors import MirrorError
from threadgraph.mirror import files
from threadgraph.mirror.layout import stamp_of
from threadgraph.model import ids
from threadgraph.workspace import Workspace


class Memo:
    """Make it before the work starts, under the journal's lock. It lives in the cache."""

    def __init__(self, workspace: Workspace, work: str) -> None:
        self._workspace = workspace
        self._path = workspace.layout.cache / f"{work}.memo"
        self._version = self._graph_version()

    def outcome(self) -> int | None:
        """What was kept, if neither the graph's knowledge nor its files have changed since."""
        try:
            state, outcome = self._path.read_text().split()
            return int(outcome) if state == self._state() else None
        except (OSError, ValueError):
            return None

    def keep(self, outcome: int) -> None:
        if self._graph_version() == self._version:
            with contextlib.suppress(MirrorError):
                files.write(self._path, f"{self._state()} {outcome}".encode())

    def _graph_version(self) -> str:
        graph = self._workspace.graph
        head, version = graph.head(), graph.value("knowledge/version")
        # A supersession retires facts without touching them.
        replaced = sorted(graph.value("knowledge/all_supersessions")) if version else []
        return ids.digest(head.graph_id, head.epoch, head.chores, version, replaced)

    def _state(self) -> str:
        layout = self._workspace.layout
        paths = [layout.records, layout.evidence, layout.facts_page, layout.knowledge]
        return ids.digest(self._version, [stamp_of(path) for path in paths])
