"""The verbs that write to threads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from threadgraph.api import settings
from threadgraph.api.base import Verbs
from threadgraph.api.verbs import LocalPath, verb
from threadgraph.domain.agents import Roster
from threadgraph.domain.records import Line
from threadgraph.results.answers import Preview
from threadgraph.results.nodes import Entry, Thread
from threadgraph.results.reports import ForgetReport
from threadgraph.values import limits
from threadgraph.values.times import Moment

if TYPE_CHECKING:
    from threadgraph.threads.edits import NewEntry

_DEFAULT_ROLE = "implementer"


class WriteVerbs(Verbs):
    @verb("write", "api-design --title 'API design'")
    def init_thread(
        self,
        topic: str,
        *,
        title: str | None = None,
        status: str | None = None,
        ball: str | None = None,
        allow_secrets: bool = False,
    ) -> Thread:
        """Start a thread. One that exists is left as it is.

        Args:
            title: By default, the topic with spaces.
            ball: By default, you.
        """
        from threadgraph.threads import typos, writing
        from threadgraph.threads.edits import NewThread

        ball = self._roster(None, None, allow_secrets).name(None) if ball is None else ball
        values = writing.state_values(
            title=title, status=status, ball=ball, allow_secrets=allow_secrets
        )
        thread = writing.set_state(self._store, topic, NewThread(values))
        if status and thread.status == status.strip().upper():
            self._warn(typos.in_values(status, None))
        self._warn(typos.in_topic(self._graph, topic, thread.topic, is_new=not thread.entry_count))
        return thread

    @verb(
        "write",
        "api-design --type Decision --title 'Use GraphQL' --body 'Mobile needs fewer round trips.'",
        "api-design --title 'Load test' --body @results.md",
        tool=True,
    )
    def say(
        self,
        topic: str,
        *,
        title: str = "",
        body: str,
        agent: str | None = None,
        role: str = _DEFAULT_ROLE,
        entry_type: str = "Note",
        status: str | None = None,
        ball: str | None = None,
        agents_file: LocalPath = None,
        entry_id: str | None = None,
        date: Moment | None = None,
        supersedes: Sequence[str] = (),
        amends: Sequence[str] = (),
        facts: Sequence[str] = (),
        allow_secrets: bool = False,
    ) -> Entry:
        """Add an entry, starting the thread if need be, and pass the ball to your counterpart.

        Args:
            date: When it was written, if not now: for loading old notes.
            supersedes: A decision that this replaces: its id, or its topic, path or number.
            amends: A decision of which this replaces a part.
        """
        from threadgraph.decision_rules import mentions

        roster = self._roster(agent, agents_file, allow_secrets)
        author = roster.name(agent)
        fields = dict(agent=author, role=role, entry_type=entry_type, title=title, body=body)
        values = dict(status=status, ball=roster.counterpart(author) if ball is None else ball)
        entry = self._entry(fields, values, entry_id, allow_secrets, date)
        links = {mentions.SUPERSEDES: supersedes, mentions.AMENDS: amends}
        return self._append_with(topic, entry, facts, links, allow_secrets)

    @verb("write", "api-design", tool=True)
    def ack(
        self,
        topic: str,
        *,
        title: str | None = None,
        body: str | None = None,
        agent: str | None = None,
        role: str = _DEFAULT_ROLE,
        entry_type: str = "Note",
        status: str | None = None,
        ball: str | None = None,
        agents_file: LocalPath = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Acknowledge a thread that exists, and leave the ball where it is."""
        author = self._roster(agent, agents_file, allow_secrets).name(agent)
        if title or body:
            limits.check_words(title or "", body or "")
        title, body = title or "Ack", body or "ack"
        fields = dict(agent=author, role=role, entry_type=entry_type, title=title, body=body)
        entry = self._entry(fields, dict(status=status, ball=ball), entry_id, allow_secrets)
        return self._append_with(topic, replace(entry, may_create=False), (), {}, allow_secrets)

    @verb("write", "api-design --agent Claude --role critic --title Review --body 'Add paging.'")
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
        agents_file: LocalPath = None,
        entry_id: str | None = None,
        facts: Sequence[str] = (),
        allow_secrets: bool = False,
    ) -> Entry:
        """Add an entry, and leave the ball where it is.

        Args:
            agent: Who writes, as Name or 'Name (tag)'.
        """
        author = self._roster(agent, agents_file, allow_secrets).name(agent)
        fields = dict(agent=author, role=role, entry_type=entry_type, title=title, body=body)
        entry = self._entry(fields, dict(status=status, ball=ball), entry_id, allow_secrets)
        return self._append_with(topic, entry, facts, {}, allow_secrets)

    @verb("write", "api-design --note 'Ready for review.'", "api-design --to Claude", tool=True)
    def handoff(
        self,
        topic: str,
        *,
        note: str | None = None,
        to: str | None = None,
        agent: str | None = None,
        role: str = "pm",
        agents_file: LocalPath = None,
        entry_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Entry:
        """Pass the ball, with a note that says so.

        Args:
            note: The note's text.
            to: Who gets the ball. By default its holder's counterpart, but never you.
        """
        from threadgraph.threads import posting
        from threadgraph.threads.edits import Handoff

        roster = self._roster(agent, agents_file, allow_secrets)
        fields = dict(
            agent=roster.name(agent), role=role, entry_type="Note", title="", body=note or ""
        )
        entry = self._entry(fields, dict(ball=to), entry_id, allow_secrets)
        handoff = Handoff(entry=replace(entry, may_create=False), to=to, roster=roster)
        return self._changed(posting.post(self._store, topic, handoff, self._catch_up))

    @verb("write", "api-design closed", tool=True)
    def set_status(self, topic: str, status: str, *, allow_secrets: bool = False) -> Thread:
        """Change a thread's status.

        Args:
            status: Such as open, blocked or closed.
        """
        from threadgraph.threads import posting, typos, writing
        from threadgraph.threads.edits import NewState

        values = writing.state_values(status=status, allow_secrets=allow_secrets)
        thread = writing.set_state(self._store, topic, NewState(values))
        self._warn(typos.in_values(status, None))
        self._warn(posting.retired_by(self._graph, thread.topic, status))
        return thread

    @verb("read", command=False)
    def preview(
        self,
        topic: str | None = None,
        *,
        title: str = "",
        body: str = "",
        entry_type: str = "Note",
        status: str | None = None,
    ) -> Preview:
        """Say what an entry or a status would retire, and which decisions are on its subject.

        Nothing is written.
        """
        from threadgraph.threads import previewing

        self._catch_up(quietly=True)
        fields = dict(entry_type=entry_type, title=title, body=body)
        return previewing.preview(self._graph, topic, fields, status=status, offers=self._offers)

    @verb("write", "api-design Claude")
    def set_ball(self, topic: str, ball: str, *, allow_secrets: bool = False) -> Thread:
        """Give a thread's ball to someone.

        Args:
            ball: Whose turn it is.
        """
        from threadgraph.threads import writing
        from threadgraph.threads.edits import NewState

        values = writing.state_values(ball=ball, allow_secrets=allow_secrets)
        return writing.set_state(self._store, topic, NewState(values))

    @verb("write", "01KD1PAST000000000000000AA", "thread:old-credentials --yes")
    def forget(self, target: str, *, yes: bool = True) -> ForgetReport:
        """Remove text for good: from graph, mirror, summaries, facts and caches.

        A call removes it at once. The command asks first, and the HTTP route needs `yes`.

        Args:
            target: A topic, or the id of an entry, episode or lesson.
            yes: If false, nothing is removed, and the note says what would be.
        """
        from threadgraph.threads import forgetting

        self._catch_up()
        if not yes:
            return ForgetReport(forgotten=[], note=forgetting.describe(self._graph, target))
        return self._changed(forgetting.forget(self._store, target))

    def _roster(self, agent: str | None, agents_file: LocalPath, allow_secrets: bool) -> Roster:
        from threadgraph.text import secrets

        if agent is not None and limits.check_label("agent", agent) and not allow_secrets:
            secrets.refuse_secrets(agent=agent)
        return settings.roster(self._workspace.settings, agents_file)

    def _entry(
        self,
        fields: Line,
        values: Line,
        entry_id: str | None,
        allow_secrets: bool,
        date: Moment | None = None,
    ) -> "NewEntry":
        from threadgraph.threads import writing

        code = self._store.code_repository()
        return writing.new_entry(
            fields, values, entry_id=entry_id, code=code, allow_secrets=allow_secrets, date=date
        )

    def _append_with(
        self,
        topic: str,
        entry: "NewEntry",
        facts: Sequence[str],
        replaced: Mapping[str, Sequence[str]],
        allow_secrets: bool,
    ) -> Entry:
        from threadgraph.threads import posting, writing

        saved = posting.post_with_links(
            self._store,
            topic,
            entry,
            partial(self._catch_up, quietly=True),
            facts=writing.given_facts(facts, allow_secrets=allow_secrets),
            replaced=replaced,
            offers=self._offers,
        )
        return self._changed(saved)

    def _offers(self, title: str, text: str, instant: int | None) -> list[str]:
        # The matcher loads numpy, so it is made only when it is needed.
        return self._workspace.decisions.offers(title, text, instant)
