"""The verbs that write to threads."""

from collections.abc import Callable
from pathlib import Path

from threadgraph.library.base import Verbs
from threadgraph.model import limits, secrets
from threadgraph.model.agents import Roster
from threadgraph.model.fold import ThreadState
from threadgraph.model.nodes import Entry, Link, Thread
from threadgraph.model.reports import ForgetReport
from threadgraph.threads import forgetting, writing
from threadgraph.threads.writing import Draft

DEFAULT_ROLE = "implementer"
HANDOFF_ROLE = "pm"


class WriteVerbs(Verbs):
    def init_thread(
        self,
        topic: str,
        *,
        title: str | None = None,
        status: str | None = None,
        ball: str | None = None,
        allow_secrets: bool = False,
    ) -> Thread:
        """Start a thread. One that exists is left as it is."""
        values = writing.state_values(
            title=title, status=status, ball=ball, allow_secrets=allow_secrets
        )
        return writing.init_thread(self._workspace, topic, values)

    def say(
        self,
        topic: str,
        *,
        title: str = "",
        body: str,
        agent: str | None = None,
        role: str = DEFAULT_ROLE,
        entry_type: str = "Note",
        status: str | None = None,
        ball: str | None = None,
        agents_file: str | Path | None = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Add an entry, starting the thread if need be, and pass the ball to the counterpart.

        A caller that may retry gives its own `entry_id`, and the entry is then written only once.
        """
        roster = self._roster(agent, agents_file)
        return self.append_entry(
            topic,
            title=title,
            body=body,
            agent=roster.name(agent),
            role=role,
            entry_type=entry_type,
            status=status,
            ball=roster.counterpart(roster.name(agent)) if ball is None else ball,
            agents_file=agents_file,
            entry_id=entry_id,
            allow_secrets=allow_secrets,
        )

    def ack(
        self,
        topic: str,
        *,
        title: str | None = None,
        body: str | None = None,
        agent: str | None = None,
        role: str = DEFAULT_ROLE,
        entry_type: str = "Note",
        status: str | None = None,
        ball: str | None = None,
        agents_file: str | Path | None = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Acknowledge a thread that exists, and leave the ball where it is."""
        author = self._roster(agent, agents_file).name(agent)
        draft = Draft(
            agent=author,
            role=role,
            entry_type=entry_type,
            title=title or "Ack",
            body=body or "ack",
            status=status,
            ball=ball,
        )
        return self._append(topic, lambda _: draft, entry_id, allow_secrets, may_create=False)

    def append_entry(
        self,
        topic: str,
        *,
        title: str = "",
        body: str,
        agent: str,
        role: str,
        entry_type: str = "Note",
        status: str | None = None,
        ball: str | None = None,
        agents_file: str | Path | None = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Add an entry, and leave the ball where it is."""
        author = self._roster(agent, agents_file).name(agent)
        draft = Draft(
            agent=author,
            role=role,
            entry_type=entry_type,
            title=title,
            body=body,
            status=status,
            ball=ball,
        )
        return self._append(topic, lambda _: draft, entry_id, allow_secrets, may_create=True)

    def handoff(
        self,
        topic: str,
        *,
        note: str | None = None,
        to: str | None = None,
        agent: str | None = None,
        role: str = HANDOFF_ROLE,
        agents_file: str | Path | None = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Pass the ball to `to`, or else to its holder's counterpart, with a note that says so."""
        roster = self._roster(agent, agents_file)
        target = None if to is None else limits.check_label("agent", to)

        def draft_for(state: ThreadState) -> Draft:
            return writing.handoff_draft(
                state, roster, to=target, agent=roster.name(agent), role=role, note=note or ""
            )

        return self._append(topic, draft_for, entry_id, allow_secrets, may_create=False)

    def set_status(self, topic: str, status: str) -> Thread:
        return writing.set_state(self._workspace, topic, writing.state_values(status=status))

    def set_ball(self, topic: str, ball: str) -> Thread:
        return writing.set_state(self._workspace, topic, writing.state_values(ball=ball))

    def link(self, a: str, relation: str, b: str, *, undo: bool = False) -> Link:
        """Record that the entry `a` supersedes or references `b`.

        `undo` removes that edge, also one that the entry's text made.
        """
        return self._changed(writing.link(self._current(), a, relation, b, undo=undo))

    def forget(self, target: str, *, yes: bool = True) -> ForgetReport:
        """Remove the text of an entry, a thread, an episode or a lesson, for good.

        Without `yes` nothing is removed, and the note says what would be.
        """
        workspace = self._current()
        if not yes:
            return ForgetReport(forgotten=[], note=forgetting.describe(workspace, target))
        return self._changed(forgetting.forget(workspace, target))

    def _roster(self, agent: str | None, agents_file: str | Path | None) -> Roster:
        if agent is not None:
            secrets.refuse_secrets(agent=limits.check_label("agent", agent))
        return self._workspace.settings.roster(agents_file)

    def _append(
        self,
        topic: str,
        draft_for: Callable[[ThreadState], Draft],
        entry_id: str | None,
        allow_secrets: bool,
        *,
        may_create: bool,
    ) -> Entry:
        entry = writing.append(
            self._workspace,
            topic,
            draft_for,
            entry_id=entry_id,
            allow_secrets=allow_secrets,
            may_create=may_create,
        )
        return self._changed(entry)
