"""What all of Memory's verbs share."""

import logging
from pathlib import Path
from typing import Self, TypeVar

from threadgraph.enrich.backlog import Reminder
from threadgraph.settings import Settings
from threadgraph.store.graph import Head
from threadgraph.sync import catch_up
from threadgraph.workspace import Notify, Progress, Workspace

_T = TypeVar("_T")

log_warning: Notify = logging.getLogger("threadgraph").warning


class Verbs:
    def __init__(
        self, settings: Settings, *, notify: Notify | None = None, progress: Progress | None = None
    ) -> None:
        self._workspace = Workspace(
            settings, notify=notify or log_warning, progress=progress or (lambda *_: None)
        )
        self._has_read = False

    @property
    def threads_dir(self) -> Path:
        return self._workspace.layout.root

    @property
    def tenant(self) -> str:
        return self._workspace.settings.tenant

    def close(self) -> None:
        """Let go of connections and caches. The resident process stays for the next caller."""
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _caught_up(self) -> tuple[Workspace, Head]:
        """For a read: the graph with everything that the files hold."""
        is_shared = self._workspace.settings.url and self._workspace.settings.graph
        if not self._has_read and not is_shared and not self.threads_dir.exists():
            self._workspace.notify(f"There is no store at {self.threads_dir} yet, so it is empty.")
        self._has_read = True
        head, has_imported = catch_up.catch_up(self._workspace)
        if has_imported:
            self._ask_for_enrichment()
        return self._workspace, head

    def _current(self) -> Workspace:
        return self._caught_up()[0]

    def _changed(self, result: _T) -> _T:
        """For a write: its result, once the enricher has been told that there is work."""
        self._ask_for_enrichment()
        return result

    def _ask_for_enrichment(self) -> None:
        self._workspace.kept(Reminder).send()
