"""The verbs that read threads."""

from pathlib import Path
from typing import Annotated

from threadgraph.api import settings
from threadgraph.api.base import Verbs
from threadgraph.api.verbs import Choices, verb
from threadgraph.domain import sources
from threadgraph.errors import InputError
from threadgraph.results.nodes import Entry, ThreadList, ThreadPage
from threadgraph.text.messages import Arg, message
from threadgraph.values import limits


class ReadVerbs(Verbs):
    @verb("read", "", "--status blocked", paged="threads", tool=True)
    def list(
        self,
        *,
        open_only: bool = False,
        closed: bool = False,
        status: str | None = None,
        source: Annotated[str | None, Choices((*sources.FILTERS, "all"))] = None,
        archived: bool = False,
        limit: int | None = None,
    ) -> ThreadList:
        """List threads, newest first.

        Args:
            open_only: Only those whose status is OPEN.
            closed: Only those with any other status, as in Watercooler.
            status: Only those with this status.
            source: Those of this kind of source instead, such as document or issue, or all.
            archived: The archived ones instead.
        """
        from threadgraph.threads import lookup

        if open_only and closed:
            both = message("Give ", Arg("open_only"), " or ", Arg("closed"), ", not both.")
            raise InputError(both)
        self._catch_up()
        return lookup.list_threads(
            self._graph,
            open_only=open_only,
            closed=closed,
            status=status,
            source=source,
            archived=archived,
            limit=limit,
        )

    @verb("read", "--agent Claude", paged="threads", tool=True)
    def inbox(self, *, agent: str | None = None, limit: int | None = None) -> ThreadList:
        """List the unclosed threads whose ball is yours.

        Args:
            agent: Whose inbox. By default, yours. A name without a tag fits any tag.
        """
        from threadgraph.threads import lookup

        roster = settings.roster(self._workspace.settings)
        names = roster.own_names() if agent is None else [limits.check_label("agent", agent)]
        self._catch_up()
        return lookup.inbox(self._graph, names, limit)

    @verb("read", "api-design", paged="entries", tool=True)
    def read(
        self,
        topic: str,
        *,
        offset: int = 0,
        limit: int | None = None,
        code_branch: str | None = None,
    ) -> ThreadPage:
        """Read a thread and its entries, in order.

        Args:
            offset: Skip this many entries.
        """
        from threadgraph.threads import lookup

        self._catch_up()
        return lookup.read(self._graph, topic, offset=offset, limit=limit, code_branch=code_branch)

    @verb("read", "01KD1PAST000000000000000AA --history", tool=True)
    def read_entry(self, entry_id: str, *, history: bool = False) -> Entry:
        """Read one entry.

        Args:
            entry_id: The entry's id.
            history: Also show its text before each edit.
        """
        from threadgraph.threads import lookup

        self._catch_up()
        entry = lookup.entry(self._graph, entry_id)
        return lookup.with_history(self._graph, entry) if history else entry

    def signature(self, agent: str | None = None) -> str:
        """The full name, with its tag, that an agent's entries get.

        Args:
            agent: A name. By default, yours.
        """
        return settings.roster(self._workspace.settings).name(agent)

    def markdown_path(self, topic: str) -> Path:
        """Where a thread's markdown is.

        Args:
            topic: The thread's name.
        """
        from threadgraph.threads import lookup

        self._graph.head()
        thread = lookup.thread(self._graph, topic)
        return self.threads_dir / (
            thread.path or self._store.layout.new_markdown_file(thread.topic)
        )
