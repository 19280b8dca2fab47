"""The verbs that look after a whole store."""

from pathlib import Path

from threadgraph.engine import control
from threadgraph.enrich import build
from threadgraph.errors import InputError
from threadgraph.library.base import Verbs
from threadgraph.model.reports import (
    BuildReport,
    HealthReport,
    ImportReport,
    Stats,
    Stopped,
    SyncReport,
)
from threadgraph.sync import git_sync, mending, whole_store, worktree
from threadgraph.threads import lookup
from threadgraph.upkeep import health, importing, stats

THREADS_BRANCH = "threadgraph/threads"


class StoreVerbs(Verbs):
    def stats(self) -> Stats:
        return stats.collect(self._current())

    def sync(self, *, dry_run: bool = False, git: bool = False) -> SyncReport:
        """Bring graph and mirror into step. With `git`, also commit the mirror, pull and push."""
        if dry_run and git:
            raise InputError("--dry-run cannot show what a pull would bring. Leave out --git.")
        if git:
            report = git_sync.sync_with_git(self._workspace)
        else:
            report = whole_store.synchronise(self._workspace, dry_run=dry_run)
        has_news = report.came_in.entries or report.came_in.events
        return self._changed(report) if has_news and not dry_run else report

    def project(self, topic: str | None = None) -> SyncReport:
        """Write everything that the graph holds to the mirror, from every branch and checkout."""
        workspace = self._current()
        if topic is not None:
            return whole_store.project_thread(workspace, lookup.thread(workspace, topic).topic)
        mending.mend(workspace.graph)
        return whole_store.synchronise(workspace, everything=True)

    def build(
        self,
        *,
        incremental: bool = True,
        fresh: bool = False,
        test_limit: int | None = None,
        skip_closed: bool = False,
        skip_embeddings: bool = False,
        extractive_only: bool = False,
    ) -> BuildReport:
        """Sync, then summarise and embed what lacks it. It is incremental unless `fresh`."""
        options = build.BuildOptions(
            fresh=fresh,
            test_limit=test_limit,
            skip_closed=skip_closed,
            skip_embeddings=skip_embeddings,
            extractive_only=extractive_only,
        )
        return build.build(self._workspace, options)

    def import_(self, path: str | Path) -> ImportReport:
        """Take in another threads folder, one thread's markdown, or riptide's data folder."""
        return self._changed(importing.import_path(self._current(), Path(path)))

    def check_health(self) -> HealthReport:
        return health.check(self._workspace)

    def setup_worktree(self, *, branch: str = THREADS_BRANCH) -> SyncReport:
        """Keep the threads on a git branch of their own, checked out in the threads folder."""
        return worktree.set_up_worktree(self._workspace, branch)

    def stop(self) -> Stopped:
        """End the store's resident process and engine. The next call starts them again."""
        self.close()
        return Stopped(stopped=control.stop(self._workspace.layout.state))
