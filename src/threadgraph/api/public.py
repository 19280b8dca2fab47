"""The names that `threadgraph` exports: `open`, `Memory`, and every result and error."""

import os

from threadgraph.api import base, settings
from threadgraph.api.memory import Memory as Memory
from threadgraph.errors import *  # noqa: F403
from threadgraph.results.answers import *  # noqa: F403
from threadgraph.results.nodes import *  # noqa: F403
from threadgraph.results.nodes import Result
from threadgraph.results.reports import *  # noqa: F403
from threadgraph.results.source_code import *  # noqa: F403
from threadgraph.storage.falkordb.dump import FalkorExport as FalkorExport
from threadgraph.text.notices import Notify, Progress

# It is not called `__all__`, as a type checker cannot read a computed one and would export nothing.
_EXPORTS = ["open", "Memory"] + [
    name
    for name, value in globals().items()
    if isinstance(value, type) and issubclass(value, Result | Exception) and value is not Result
]


def open(
    threads_dir: str | os.PathLike[str] | None = None,
    *,
    tenant: str = "default",
    url: str | None = None,
    graph: str | None = None,
    code_path: str | os.PathLike[str] | None = None,
    notify: Notify | None = None,
    progress: Progress | None = None,
) -> Memory:
    """Open one tenant of a store. Nothing is started until a verb is called.

    Args:
        threads_dir: The store. By default THREADGRAPH_DIR, or threads/ at the git root.
        tenant: Whose memory to use.
        url: A FalkorDB server to use in place of the embedded engine.
        graph: The graph's name on that server. Checkouts that give the same one share it.
        code_path: The folder to use in place of the current one.
        notify: Called with each warning. By default they go to the `threadgraph` logger.
        progress: Called during long work with its name, how much is done, and the total.
    """
    chosen = settings.load(
        threads_dir,
        tenant=tenant,
        url=url,
        graph=graph,
        code_path=code_path,
        notify=notify or base.log_warning,
    )
    return Memory(chosen, notify=notify, progress=progress)
