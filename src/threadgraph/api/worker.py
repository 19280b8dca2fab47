"""What the daemon's background worker runs: diffs, enrichment and consolidation, for one tenant."""

import threading

from threadgraph.api.workspace import Workspace
from threadgraph.daemon import background as worker
from threadgraph.enrich import background
from threadgraph.errors import GitError, MirrorError
from threadgraph.facts import consolidation, extractors
from threadgraph.history import indexing
from threadgraph.launcher import hook_log
from threadgraph.settings import Settings


def _enrich(settings: Settings, triggered: threading.Event) -> None:
    workspace = Workspace(settings, notify=print, progress=lambda *_: None, may_start=False)

    def consolidate() -> bool:
        """Consolidate only where agents are at work, as nobody there is going to ask for it."""
        if settings.url or not hook_log.exists(workspace.layout.state):
            return False
        rules = extractors.by_rules(processes=1)
        return consolidation.in_background(workspace.store, rules)

    def read_diffs() -> None:
        try:
            while indexing.update(workspace.store, in_shares=True):
                pass
        except (GitError, MirrorError) as error:
            print(error, flush=True)

    graph, enricher = workspace.graph, workspace.enricher
    background.keep_up(graph, enricher, read_diffs, consolidate, triggered, settings.idle_seconds)


if __name__ == "__main__":
    worker.serve(_enrich)
