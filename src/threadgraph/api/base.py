"""What all of Memory's verbs share."""

import contextlib
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Self, TypeVar

from threadgraph.api.workspace import Workspace
from threadgraph.daemon import page_watch
from threadgraph.errors import GitError, MirrorError, ThreadgraphError
from threadgraph.history import progress
from threadgraph.settings import Settings
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.sync import catch_up
from threadgraph.text.notices import Notify, Progress

_T = TypeVar("_T")

log_warning: Notify = logging.getLogger("threadgraph").warning


class Verbs:
    def __init__(
        self, settings: Settings, *, notify: Notify | None = None, progress: Progress | None = None
    ) -> None:
        self._workspace = Workspace(
            settings, notify=notify or log_warning, progress=progress or (lambda *_: None)
        )
        self._store, self._graph = self._workspace.store, self._workspace.graph
        self._has_read = False
        self._head_with_code: Head | None = None

    @property
    def threads_dir(self) -> Path:
        """The store's folder."""
        return self._workspace.layout.root

    @property
    def project_root(self) -> Path:
        """The code's repository, or else the folder that holds the store."""
        return self._workspace.project_root()

    @property
    def tenant(self) -> str:
        """Whose memory this is."""
        return self._workspace.settings.tenant

    def close(self) -> None:
        """Let go of connections and caches. The daemon stays for the next caller."""
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _catch_up(self, *, quietly: bool = False) -> Head:
        """Bring into the graph everything that the files and sources hold, as a read needs."""
        if (
            not (self._has_read or quietly)
            and self._store.has_own_graph
            and not self.threads_dir.exists()
        ):
            self._store.notify(f"There is no store at {self.threads_dir} yet, so it is empty.")
        self._has_read = True
        head, has_imported = catch_up.catch_up(self._store)
        followed = self._workspace.sources.follow(head)
        self._workspace.models.announce()
        if has_imported or followed is not head:
            self._workspace.enricher.trigger()
        self._workspace.watch_pages()
        return followed

    def _catch_up_with_code(self) -> Head:
        """The same, for a read that uses symbols or reverts."""
        if (head := self._catch_up()) == self._head_with_code:
            return head
        try:
            if progress.is_quickly_done(self._store):
                from threadgraph.history import indexing

                indexing.update(self._store)
        except (GitError, MirrorError) as error:
            self._store.notify(f"The commits' diffs could not be read. {error}")
            return self._graph.head()
        head = self._head_with_code = self._graph.head()
        return head

    def _save_edits(self) -> None:
        """Save any hand edits. The engine is started only if a page was edited."""
        if any(page_watch.edited_pages(str(self._store.layout.base))):
            with contextlib.suppress(ThreadgraphError):
                catch_up.before_write(self._store)

    def _warn(self, warnings: Iterable[str]) -> None:
        for each in warnings:
            self._store.notify(each)

    def _changed(self, result: _T) -> _T:
        """Tell the enricher that a write has made work for it, and pass the result on."""
        self._workspace.models.announce()
        self._workspace.enricher.trigger()
        self._workspace.watch_pages()
        return result
