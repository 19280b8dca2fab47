"""The verbs that look after a whole store."""

from typing import Annotated

from threadgraph.api import indexer, settings
from threadgraph.api.base import Verbs
from threadgraph.api.verbs import LOCAL, verb
from threadgraph.daemon import control
from threadgraph.enrich import background
from threadgraph.errors import GitError, InputError
from threadgraph.history import progress
from threadgraph.launcher import hook_log
from threadgraph.results import reports
from threadgraph.results.answers import Revision
from threadgraph.storage.falkordb import source_queries, thread_queries
from threadgraph.text.messages import Arg, message


class StoreVerbs(Verbs):
    @verb("read")
    def stats(self) -> reports.Stats:
        """Count what the store holds."""
        from threadgraph.graph import stats

        self._catch_up()
        return stats.collect(self._graph, self._store.layout, self._workspace.enricher)

    @verb("read", command=False)
    def revision(self) -> Revision:
        """Give a value that changes whenever what the store shows does. It is cheap to poll."""
        self._catch_up(quietly=True)
        return Revision(revision=thread_queries.contents_digest(self._graph))

    @verb("local")
    def status(self) -> reports.Status:
        """Show the store, its sources, your inbox, open reviews, and what runs by itself."""
        from threadgraph.agents import activity
        from threadgraph.decisions import review
        from threadgraph.storage.sync import unshared
        from threadgraph.threads import lookup

        workspace, graph, layout = self._workspace, self._graph, self._store.layout
        names = settings.roster(workspace.settings).own_names()
        self._catch_up()
        counts, repository = source_queries.counts(graph), self._store.repository()
        nodes = graph.counts().nodes - thread_queries.unmerged_counts(graph)
        backlog, unread = workspace.enricher.counts().waiting, progress.unread(self._store)
        return reports.Status(
            store=str(layout.root),
            format=layout.format,
            threads=nodes["Thread"] - sum(each.threads for each in counts),
            entries=nodes["Entry"] - sum(each.entries for each in counts),
            sources=[reports.SourceCount(**each._asdict()) for each in counts],
            agent=names[0],
            inbox=lookup.inbox(graph, names, None).threads,
            reviews=review.count(graph, workspace.decisions),
            unshared=unshared.count(repository, layout.root)
            if repository and repository.has_git
            else None,
            backlog=backlog,
            unread_diffs=unread,
            background=self._background_work(backlog + unread),
            hooks=activity.summary(
                layout.state, workspace.project_root(), captures=workspace.settings.captures
            ),
        )

    @verb("write", "--dry-run", "--git")
    def sync(
        self,
        *,
        dry_run: bool = False,
        git: Annotated[bool, LOCAL] = False,
        push_code: Annotated[bool, LOCAL] = False,
    ) -> reports.SyncReport:
        """Bring graph and mirror into step, taking in merges and hand edits.

        Args:
            git: Also commit the mirror, pull and push.
            push_code: With git, push even if commits that change the code would go too.
        """
        from threadgraph.facts import consolidation
        from threadgraph.storage.sync import git_sync, whole_store

        if dry_run and git:
            problem = " cannot show what a pull would bring. Leave out "
            raise InputError(message(Arg("dry_run"), problem, Arg("git"), "."))
        if not dry_run and hook_log.exists(self._store.layout.state):
            self._store.prepare()
            consolidation.share_evidence(self._store)
        if git:
            report = git_sync.sync_with_git(self._store, push_code=push_code)
        else:
            report = whole_store.synchronise(self._store, dry_run=dry_run)
        self._workspace.watch_pages()
        has_news = report.came_in.entries or report.came_in.events
        return self._changed(report) if has_news and not dry_run else report

    @verb("write", "", "--topic api-design")
    def project(self, topic: str | None = None) -> reports.SyncReport:
        """Write everything that the graph holds to the mirror, from every branch and checkout.

        Args:
            topic: Only this thread.
        """
        from threadgraph.storage.falkordb import repair
        from threadgraph.storage.sync import whole_store
        from threadgraph.threads import lookup

        self._catch_up()
        if topic is not None:
            thread = lookup.thread(self._graph, topic, unmerged_too=True)
            return whole_store.project_thread(self._store, thread.topic)
        repair.repair(self._graph)
        return whole_store.synchronise(self._store, everything=True)

    @verb("write", "", "--skip-closed --extractive-only")
    def build(
        self,
        *,
        incremental: Annotated[bool, LOCAL] = True,
        fresh: bool = False,
        test_limit: Annotated[int | None, LOCAL] = None,
        skip_closed: bool = False,
        skip_embeddings: bool = False,
        extractive_only: bool = False,
    ) -> reports.BuildReport:
        """Sync, read the commits' diffs, then summarise and embed whatever lacks it.

        Args:
            incremental: Do only what is new, as every build does.
            fresh: Drop vectors, extracts and caches first.
            test_limit: Enrich only this many threads, newest first.
            skip_closed: Do not enrich closed threads.
            skip_embeddings: Make no vectors.
            extractive_only: Do not ask the chat model.
        """
        from threadgraph.enrich import build
        from threadgraph.history import indexing

        options = build.BuildOptions(
            fresh=fresh,
            test_limit=test_limit,
            skip_closed=skip_closed,
            skip_embeddings=skip_embeddings,
            extractive_only=extractive_only,
        )
        self._catch_up()
        problems = []
        with self._workspace.trigger.taken_over():
            try:
                indexing.update(self._store)
            except GitError as error:
                problems.append(f"Built without the commits' diffs. {error}")
            report = build.build(self._store, self._workspace.enricher, options)
        indexer.if_large(self._workspace)
        report.problems[:0] = problems
        return report

    @verb("read")
    def check_health(self) -> reports.HealthReport:
        """Compare graph and mirror, and check the graph."""
        from threadgraph.graph import health

        return health.check(self._store, self._workspace.enricher)

    @verb("local")
    def setup_worktree(self, *, branch: str = "threadgraph/threads") -> reports.SyncReport:
        """Keep the threads on a git branch of their own, apart from the code.

        Args:
            branch: The branch for the threads.
        """
        from threadgraph.storage.sync import worktree

        return worktree.set_up_worktree(self._store, branch)

    @verb("local", "--dry-run")
    def upgrade(self, *, dry_run: bool = False) -> reports.UpgradeReport:
        """Convert the store to format 2, whose pull requests do not conflict.

        Args:
            dry_run: Say what would change, and change nothing.
        """
        from threadgraph.storage.sync import upgrade

        return upgrade.upgrade(self._store, dry_run=dry_run)

    @verb("local", "", "--undo")
    def pause(self, *, undo: bool = False) -> reports.Paused:
        """Stop summarising, embedding and consolidating in the background.

        Args:
            undo: Let it go on.
        """
        self._save_edits()
        self._workspace.trigger.pause(undo=undo)
        return reports.Paused(paused=not undo)

    @verb("local")
    def stop(self) -> reports.Stopped:
        """End the store's daemon, and your runners and model. The next call starts them again."""
        self._save_edits()
        self.close()
        was_running = control.stop(self._store.layout.state)
        control.stop_user_daemon()
        return reports.Stopped(stopped=was_running)

    def _background_work(self, backlog: int) -> str:
        state = self._store.layout.state
        if not self._workspace.settings.background:
            return "off"
        if background.is_paused(state):
            return "paused"
        has_worker = any(name.startswith(background.WORKER) for name in control.running_pids(state))
        return "working" if has_worker and backlog else "idle"
