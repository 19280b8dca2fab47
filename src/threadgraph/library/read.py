"""The verbs that read threads."""

from pathlib import Path

from threadgraph.errors import InputError
from threadgraph.library.base import Verbs
from threadgraph.model import fold, limits
from threadgraph.model.nodes import Entry, Thread, ThreadList, ThreadPage
from threadgraph.threads import lookup


class ReadVerbs(Verbs):
    def list(
        self,
        *,
        open_only: bool = False,
        closed: bool = False,
        status: str | None = None,
        limit: int | None = None,
    ) -> ThreadList:
        """Threads, newest first. As in Watercooler, `closed` is every status but OPEN."""
        if open_only and closed:
            raise InputError("Give --open-only or --closed, not both.")

        def keep(thread: Thread) -> bool:
            is_open = thread.status.upper() == fold.DEFAULT_STATUS
            if (open_only and not is_open) or (closed and is_open):
                return False
            return status is None or thread.status.casefold() == status.strip().casefold()

        return lookup.list_threads(self._current(), keep, limit)

    def inbox(self, *, agent: str | None = None, limit: int | None = None) -> ThreadList:
        """The unclosed threads whose ball is this agent's. A name without a tag fits any tag."""
        roster = self._workspace.settings.roster()
        if agent is None:
            # The tag is the user's own name, and a ball may be given to a person.
            names = [roster.name(None), roster.tag]
        else:
            names = [limits.check_label("agent", agent)]
        return lookup.list_threads(
            self._current(), lambda thread: any(thread.is_waiting_for(n) for n in names), limit
        )

    def read(
        self,
        topic: str,
        *,
        offset: int = 0,
        limit: int | None = None,
        code_branch: str | None = None,
    ) -> ThreadPage:
        """A thread and its entries, in order."""
        return lookup.read(
            self._current(), topic, offset=offset, limit=limit, code_branch=code_branch
        )

    def markdown_path(self, topic: str) -> Path:
        """Where a thread's markdown is."""
        self._workspace.graph.head()
        thread = lookup.thread(self._workspace, topic)
        return self.threads_dir / (
            thread.path or self._workspace.layout.new_markdown_file(thread.topic)
        )

    def read_entry(self, entry_id: str, *, history: bool = False) -> Entry:
        workspace = self._current()
        entry = lookup.entry(workspace, entry_id)
        return lookup.with_history(workspace, entry) if history else entry
