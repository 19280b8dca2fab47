"""The verbs that find things. numpy loads only when one of them is called."""

import os
from typing import Annotated

from threadgraph.api.base import Verbs
from threadgraph.api.verbs import Choices, verb
from threadgraph.decision_rules.standing import ALL as STANDINGS
from threadgraph.domain import sources
from threadgraph.git.repository import Repository
from threadgraph.results.answers import FileTree, History, Recall, SearchResults, Stale, Why
from threadgraph.settings import DEFAULT_TENANT
from threadgraph.values import choices
from threadgraph.values.times import Moment


class FindVerbs(Verbs):
    @verb(
        "read",
        "'why did we pick GraphQL?'",
        "cache --entry-type Decision --start-time 30d",
        paged="results",
        tool=True,
    )
    def search(
        self,
        query: str = "",
        *,
        mode: Annotated[str, Choices(choices.SEARCH_MODES)] = "hybrid",
        semantic: bool = False,
        limit: int = 10,
        similar_to: str | None = None,
        thread_topic: str | None = None,
        thread_status: str | None = None,
        role: str | None = None,
        entry_type: str | None = None,
        agent: str | None = None,
        start_time: Moment | None = None,
        end_time: Moment | None = None,
        code_branch: str | None = None,
        source: Annotated[str | None, Choices(sources.FILTERS)] = None,
        standing: Annotated[str | None, Choices(STANDINGS)] = None,
        explain: bool = False,
    ) -> SearchResults:
        """Find entries and threads, best first. With no query, the filters alone choose them.

        Args:
            query: A question, words, or a "quoted phrase".
            mode: keyword, semantic or hybrid.
            semantic: Short for the mode semantic.
            similar_to: Find entries like the one with this id.
            thread_topic: Only in this thread.
            thread_status: Only in threads with this status.
            role: Only entries written in this role.
            entry_type: Only entries of this type.
            agent: Only by agents whose name holds this.
            start_time: Only from then on. A date, a time, or an age such as 7d.
            end_time: Only until then. A date, a time, or an age such as 7d.
            source: Only from document, commit, issue, pull, conversation, memory or thread.
            standing: Only current, proposed, rejected, superseded, amended or unmerged.
            explain: Show each signal's share of the score.
        """
        from threadgraph.search.filters import Filters
        from threadgraph.search.searching import Request

        filters = Filters(
            thread_topic=thread_topic,
            thread_status=thread_status,
            source=source,
            standing=standing,
            start_time=start_time,
            end_time=end_time,
            fields=dict(role=role, entry_type=entry_type, agent=agent, code_branch=code_branch),
        )
        request = Request(
            query=query,
            mode="semantic" if semantic else mode.lower(),
            filters=filters,
            limit=limit,
            similar_to=similar_to,
            explain=explain,
        )
        return self._workspace.searcher.search(self._catch_up_with_code(), request)

    @verb("read", "'how do we handle sessions?' --budget 800", tool=True)
    def recall(self, query: str, *, budget: int = 2000) -> Recall:
        """Give the facts, lessons and passages that bear on a question, ready for a prompt.

        Args:
            query: What the prompt is about.
            budget: The most tokens to use.
        """
        from threadgraph.search import recall

        searcher, code = self._workspace.searcher, self._store.code_repository()
        return recall.recall(self._graph, searcher, code, self._catch_up(), query, budget)

    @verb("read", "src/auth.py:42", "Client.send", "src/api --limit 5", paged="entries", tool=True)
    def why(
        self, path: str | os.PathLike[str], *, limit: int | None = None, committed: bool = False
    ) -> Why:
        """Show the commits, decisions and discussion behind a line, a function or a file.

        Args:
            path: FILE, FOLDER, FILE:LINE, FILE:FIRST-LAST, NAME, Class.name or FILE::NAME.
            limit: Show at most this many. Without it, only the ten commits that explain most.
            committed: Take lines and names as HEAD has them, not the work tree.
        """
        from threadgraph.code import why
        from threadgraph.code.checkout import Checkout

        self._catch_up_with_code()
        code, folder = self._store.code_repository(), self._workspace.settings.working_dir
        explainer = why.Explainer(
            self._graph,
            Checkout.of(code, self.threads_dir),
            folder,
            self._may_read_code(),
            limit,
            self._store.notify,
            committed,
        )
        return explainer.answer(os.fspath(path))

    @verb("read", "Client.send", "src/auth.py:42", "src/auth.py --all", paged="changes", tool=True)
    def history(
        self,
        target: str | os.PathLike[str],
        *,
        limit: int | None = None,
        all: bool = False,
        committed: bool = False,
    ) -> History:
        """List the commits that changed a function, a class, some lines or a file, newest first.

        Args:
            target: FILE, FOLDER, FILE:LINE, FILE:FIRST-LAST, NAME, Class.name or FILE::NAME.
            limit: Show at most this many. The default is 30.
            all: Also those that only reformat.
            committed: Take lines and names as HEAD has them, not the work tree.
        """
        from threadgraph.code import timeline
        from threadgraph.code.checkout import Checkout

        self._catch_up_with_code()
        return timeline.listed(
            self._graph,
            Checkout.of(self._readable_code(), self.threads_dir),
            self._workspace.settings.working_dir,
            os.fspath(target),
            limit=limit,
            with_formatting=all,
            committed=committed,
            notify=self._store.notify,
        )

    @verb("read", "", "src/api", paged="items")
    def files(self, folder: str = "") -> FileTree:
        """List a folder's files and folders, each with its decisions, commits and people.

        Args:
            folder: From the repository's root.
        """
        from threadgraph.code import folders

        self._catch_up()
        return folders.listed(self._graph, self._readable_code(), self.threads_dir, folder)

    @verb("read", "", "--entry-type Plan", paged="entries")
    def stale(self, *, entry_type: str = "Decision", limit: int | None = None) -> Stale:
        """List the decisions whose cited lines, names or files are gone, the most outdated first.

        Args:
            entry_type: Check this type of entry, or with '*' all.
        """
        from threadgraph.code import staleness

        self._catch_up_with_code()
        code, notify = self._store.code_repository(), self._store.notify
        return staleness.stale(self._graph, code, entry_type=entry_type, limit=limit, notify=notify)

    def _readable_code(self) -> Repository | None:
        return self._store.code_repository() if self._may_read_code() else None

    def _may_read_code(self) -> bool:
        """Another tenant sees code and commits only if it has the history as a source."""
        return self.tenant == DEFAULT_TENANT or self._graph.counts().nodes["Commit"] > 0
