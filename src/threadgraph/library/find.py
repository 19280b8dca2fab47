"""The verbs that find things. numpy loads only when one of them is called."""

import os
from functools import partial

from threadgraph.code import staleness, why
from threadgraph.library.base import Verbs
from threadgraph.model.answers import Recall, SearchResults, Stale, Why
from threadgraph.model.times import Moment


class FindVerbs(Verbs):
    def search(
        self,
        query: str = "",
        *,
        mode: str = "hybrid",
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
        explain: bool = False,
    ) -> SearchResults:
        """Entries and threads, best first. With no query, the filters alone choose them."""
        from threadgraph.search import filters, searching

        chosen = filters.Filters(
            thread_topic=thread_topic,
            thread_status=thread_status,
            role=role,
            entry_type=entry_type,
            agent=agent,
            start_time=start_time,
            end_time=end_time,
            code_branch=code_branch,
        )
        request = searching.Request(
            query=query,
            mode="semantic" if semantic else mode.lower(),
            filters=chosen,
            limit=limit,
            similar_to=similar_to,
            explain=explain,
        )
        return searching.search(*self._caught_up(), request)

    def recall(self, query: str, *, budget: int = 2000) -> Recall:
        """Current facts, lessons and passages about a question, in at most `budget` tokens."""
        from threadgraph.knowledge import recall

        workspace, head = self._caught_up()
        marker = partial(staleness.marks, workspace)
        return recall.recall(workspace, head, query, budget=budget, marker=marker)

    def why(self, path: str | os.PathLike[str], *, limit: int | None = None) -> Why:
        """The decisions and discussion that cite a file, or any file in a folder."""
        return why.explain(self._current(), os.fspath(path), limit=limit)

    def stale(self, *, entry_type: str = "Decision", limit: int | None = None) -> Stale:
        """Standing decisions whose cited files have changed or vanished. `*` is every type."""
        return staleness.stale(self._current(), entry_type=entry_type, limit=limit)
