"""What the daemon runs when a page was edited by hand."""

import threading

from threadgraph.api.workspace import Workspace
from threadgraph.daemon import background as worker
from threadgraph.settings import Settings
from threadgraph.storage.sync import taking_in


def _save(settings: Settings, _: threading.Event) -> None:
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)
    taking_in.save_edits(workspace.store)
    workspace.enricher.trigger()


if __name__ == "__main__":
    worker.serve(_save)
