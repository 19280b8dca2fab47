"""The tools that write. Each adds a record, and none replaces or removes one."""

from typing import Literal

from pydantic import Field

from threadgraph.errors import ThreadgraphError
from threadgraph.library.write import DEFAULT_ROLE, HANDOFF_ROLE
from threadgraph.model.nodes import Entry
from threadgraph.service.mcp import wording
from threadgraph.service.mcp.tool import AgentTool, Caller, Tool, Words


class _EntryTool(AgentTool):
    writes = True
    ignored = ("create_if_missing",)

    topic: str
    entry_id: str | None = None
    allow_secrets: bool = False

    def receipt(self, caller: Caller, entry: Entry) -> str:
        saved = f"Saved entry_id {entry.entry_id} as {entry.agent}."
        try:
            thread = caller.memory.read(entry.thread_topic, offset=entry.index, limit=1).thread
        except ThreadgraphError:
            # An error would have the agent write the entry again.
            return saved
        return f"{saved}\n{wording.thread_line(thread.model_dump())}"


class Say(_EntryTool):
    """Add an entry to a thread, starting it if new, and pass the ball (the turn to act)."""

    listed = "topic title body entry_type role agent ball"

    title: str = ""
    body: str = Field(description="Markdown. Cite files by path and entries by id.")
    entry_type: str = Field("Note", description="Note, Plan, Decision, PR or Closure")
    role: str = Field(DEFAULT_ROLE, description="Or planner, critic, tester, pm, scribe")
    ball: str | None = Field(None, description="Who acts next; else your counterpart")
    status: str | None = None

    def run(self, caller: Caller) -> str:
        entry = caller.memory.say(
            self.topic,
            title=self.title,
            body=self.body,
            agent=self.author(caller),
            role=self.role,
            entry_type=self.entry_type,
            status=self.status,
            ball=self.ball,
            entry_id=self.entry_id,
            allow_secrets=self.allow_secrets,
        )
        return self.receipt(caller, entry)


class Ack(_EntryTool):
    """Add a short entry and leave the ball where it is."""

    listed = "topic body agent"

    title: str | None = None
    body: str | None = None
    role: str = DEFAULT_ROLE

    def run(self, caller: Caller) -> str:
        entry = caller.memory.ack(
            self.topic,
            title=self.title,
            body=self.body,
            agent=self.author(caller),
            role=self.role,
            entry_id=self.entry_id,
            allow_secrets=self.allow_secrets,
        )
        return self.receipt(caller, entry)


class Handoff(_EntryTool):
    """Pass a thread's ball to another agent, with a note."""

    listed = "topic to note agent"

    to: str | None = None
    note: str | None = None
    role: str = HANDOFF_ROLE

    def run(self, caller: Caller) -> str:
        entry = caller.memory.handoff(
            self.topic,
            note=self.note,
            to=self.to,
            agent=self.author(caller),
            role=self.role,
            entry_id=self.entry_id,
            allow_secrets=self.allow_secrets,
        )
        return self.receipt(caller, entry)


class SetStatus(Tool):
    """Set a thread's status: OPEN, IN_REVIEW, BLOCKED or CLOSED."""

    listed = "topic status"
    writes = True
    ignored = ("agent", "agent_func")

    topic: str
    status: str

    def run(self, caller: Caller) -> str:
        return wording.thread_line(caller.memory.set_status(self.topic, self.status).model_dump())


class Remember(Tool):
    """Keep what happened (episodic) or a lesson (procedural), outside any thread."""

    listed = "text kind task outcome tags"
    writes = True
    ignored = ("agent", "agent_func")

    text: str
    kind: Literal["episodic", "procedural"] = "episodic"
    task: str = ""
    outcome: str | None = Field(None, description="success or failure")
    tags: Words = Field(default_factory=list)
    record_id: str | None = None
    allow_secrets: bool = False

    def run(self, caller: Caller) -> str:
        kept = caller.memory.remember(
            self.text,
            kind=self.kind,
            task=self.task,
            outcome=self.outcome,
            tags=self.tags,
            record_id=self.record_id,
            allow_secrets=self.allow_secrets,
        )
        tags = f", tags: {wording.brief(', '.join(kept.tags))}" if kept.tags else ""
        return f"Saved {kept.id} ({kept.kind}{tags})."


class Consolidate(Tool):
    """Distil new entries and episodes into facts."""

    writes = True

    def run(self, caller: Caller) -> str:
        return caller.memory.consolidate().model_dump_json()
