"""What the daemon's background worker runs: enrichment, for one tenant."""

import threading

from threadgraph.api.workspace import Workspace
from threadgraph.daemon import background as worker
from threadgraph.domain.settings import Settings
from threadgraph.enrich import background


def _enrich(settings: Settings, triggered: threading.Event) -> None:
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)
    background.keep_up(workspace.graph, workspace.enricher, triggered, settings.idle_seconds)


if __name__ == "__main__":
    worker.serve(_enrich)
