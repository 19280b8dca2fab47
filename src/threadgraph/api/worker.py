"""What the daemon's background worker runs: diffs, enrichment and consolidation, for one tenant."""

import threading

from threadgraph.api import indexer
from threadgraph.api.workspace import Workspace
from threadgraph.daemon import background as worker
from threadgraph.enrich import background
from threadgraph.enrich.backlog import WorkScope
from threadgraph.errors import GitError, MirrorError
from threadgraph.facts import consolidation, extractors
from threadgraph.history import indexing, progress
from threadgraph.launcher import hook_log
from threadgraph.settings import Settings

_EMBEDDED_FIRST = 500
_MANY_REVISIONS = 10
"""After so many, the search index is brought up to date here, and not by the next search."""


def _enrich(settings: Settings, triggered: threading.Event) -> None:
    workspace = Workspace(settings, notify=print, progress=worker.yield_if_long, may_start=False)

    def consolidate() -> bool:
        """Consolidate only where agents are at work, as nobody there is going to ask for it."""
        if settings.url or not hook_log.exists(workspace.layout.state):
            return False
        rules = extractors.by_rules(processes=1)
        return consolidation.in_background(workspace.store, rules)

    def read_diffs() -> None:
        # Reading a long history takes minutes, and what matters most should not wait for that.
        if progress.unread(workspace.store) > progress.SMALL:
            first = WorkScope(summarise=False, in_background=True, enough=_EMBEDDED_FIRST)
            workspace.enricher.work_off(first)
        try:
            while indexing.update(workspace.store, in_shares=True):
                pass
        except (GitError, MirrorError) as error:
            print(error, flush=True)

    def finish() -> bool:
        if workspace.graph.head().revision > revision_at_start + _MANY_REVISIONS:
            indexer.if_large(workspace)
        return consolidate()

    graph, enricher = workspace.graph, workspace.enricher
    revision_at_start = graph.head().revision
    background.keep_up(graph, enricher, read_diffs, finish, triggered, settings.idle_seconds)


if __name__ == "__main__":
    worker.serve(_enrich)
