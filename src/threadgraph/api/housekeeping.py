"""The verbs that correct and tidy threads."""

from typing import Annotated

from threadgraph.api.base import Verbs
from threadgraph.api.verbs import LOCAL, verb
from threadgraph.domain import fold
from threadgraph.results.nodes import Entry, Thread


class HousekeepingVerbs(Verbs):
    @verb("write", "api-desing api-design")
    def rename(self, old: str, new: str) -> Thread:
        """Give a thread another name. The old one still leads to it.

        Args:
            old: The thread's name.
            new: Its new name.
        """
        from threadgraph.threads import housekeeping

        self._catch_up()
        return self._changed(housekeeping.rename(self._store, old, new))

    @verb("write", "01KD1PAST api-design")
    def move(self, entry_id: str, topic: str) -> Entry:
        """Move an entry to another thread, starting that if need be. It keeps its id and date.

        Args:
            entry_id: The entry's id.
            topic: The other thread's name.
        """
        from threadgraph.threads import housekeeping

        self._catch_up()
        return self._changed(housekeeping.move(self._store, entry_id, topic))

    @verb("write", "01KD1PAST", "01KD1PAST --title 'Use GraphQL' --type Decision")
    def edit(
        self,
        entry_id: str,
        *,
        body: str | None = None,
        title: str | None = None,
        entry_type: str | None = None,
        base: Annotated[str | None, LOCAL] = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Change an entry's text. Its history keeps the earlier wording.

        Args:
            entry_id: The entry's id.
            body: The new text, in markdown.
            title: The new title.
            entry_type: The new type.
            base: The body that you started from, so that an edit made since is merged in.
        """
        from threadgraph.threads import housekeeping, typos

        self._catch_up()
        given = {"body": body, "title": title, "entry_type": entry_type}
        entry = housekeeping.edit(
            self._store, entry_id, given, base=base, allow_secrets=allow_secrets
        )
        self._warn(typos.in_values(None, entry_type))
        return self._changed(entry)

    @verb("write", "old-spike", "old-spike --undo")
    def archive(self, topic: str, *, undo: bool = False) -> Thread:
        """Take a thread out of list and inbox, until someone writes in it. It is still found.

        Args:
            undo: Bring it back.
        """
        from threadgraph.threads import writing
        from threadgraph.threads.edits import NewState

        return writing.set_state(self._store, topic, NewState({fold.ARCHIVED: not undo}))
