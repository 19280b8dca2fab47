"""What the daemon runs to build a large search index, while searches scan."""

import threading

from threadgraph.api.workspace import Workspace
from threadgraph.daemon import background as worker
from threadgraph.domain.settings import Settings
from threadgraph.search.index import Index


def _index(settings: Settings, _: threading.Event) -> None:
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)
    graph = workspace.graph
    Index(graph, workspace.layout.cache, workspace.store.progress).corpus(graph.head())


if __name__ == "__main__":
    worker.serve(_index)
