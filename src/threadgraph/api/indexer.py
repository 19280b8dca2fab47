"""Building the search index in a second process, while this one still reads the sources."""

import contextlib
import threading
from collections.abc import Iterator

from threadgraph.api.workspace import Workspace
from threadgraph.settings import Settings
from threadgraph.system import cores

_INDEXED_IN_A_MOMENT = 2000
_POLL_SECONDS = 0.05


@contextlib.contextmanager
def meanwhile(workspace: Workspace, new_entries: int) -> Iterator[None]:
    """If the other process fails, the next search indexes what it left."""
    from concurrent.futures import wait

    from threadgraph.system.pool import ProcessPool

    with contextlib.closing(ProcessPool(1)) as pool:
        is_worth_it = new_entries > _INDEXED_IN_A_MOMENT and cores.usable() > 1
        running = [pool.submit(_keep_up, workspace.settings)] if is_worth_it else []
        yield
        while wait(running, _POLL_SECONDS).not_done:
            workspace.store.progress("Indexing", 0, 1)
    if not running:
        if_large(workspace)


def if_large(workspace: Workspace) -> None:
    """Build the index here and now, if the first search would otherwise have to wait for it."""
    if workspace.graph.counts().nodes["Entry"] > _INDEXED_IN_A_MOMENT:
        workspace.searcher.build_index()


def _keep_up(settings: Settings) -> None:
    workspace = Workspace(
        settings, notify=lambda _: None, progress=lambda *_: None, may_start=False
    )

    def wait_for_the_sources() -> None:
        with workspace.store.locks.sources():
            pass

    (reading := threading.Thread(target=wait_for_the_sources)).start()
    while reading.is_alive():
        workspace.searcher.build_index()
        reading.join(_POLL_SECONDS)
    workspace.searcher.build_index()
