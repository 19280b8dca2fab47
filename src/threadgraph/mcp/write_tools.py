"""The tools that write. Each adds a record, and none replaces or removes one."""

from collections.abc import Iterator, Sequence

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import verb_of
from threadgraph.decision_rules import decisions
from threadgraph.errors import ThreadgraphError
from threadgraph.mcp import render
from threadgraph.mcp.tool import AgentTool, Caller, Tool
from threadgraph.results.nodes import Entry


class _EntryTool(AgentTool):
    ignored = ("create_if_missing",)

    def run(self, caller: Caller) -> str:
        entry: Entry = self.verb.method(caller.memory, agent=self.author(caller), **self.given())
        saved = f"Saved entry_id {entry.entry_id} as {entry.agent}."
        try:
            thread = caller.memory.read(entry.thread_topic, offset=entry.index, limit=1).thread
            near = [caller.memory.read_entry(each) for each in entry.may_replace]
        except ThreadgraphError:
            # An error would have the agent write the entry again.
            return saved
        return "\n".join([saved, render.thread_line(thread.model_dump()), *_question(entry, near)])


def _question(newer: Entry, near: Sequence[Entry]) -> Iterator[str]:
    if not near:
        return
    yield "Does your decision replace any of these? They are only on a similar subject:"
    for older in near:
        gist = render.brief(decisions.gist(older.body))
        yield f'- "{render.brief(older.title)}" in {older.thread_topic}: {gist}'
        yield f"  `link` with a={newer.entry_id}, relation=supersedes, b={older.entry_id}"
    yield (
        "Call `link` now for each that no longer holds, or it will still be given as current. "
        "Use relation=amends if only a part of it changes. If yours only adds to them, do nothing."
    )


class SayTool(_EntryTool):
    """Add an entry to a thread, starting it if new, and pass the ball (the turn to act)."""

    verb = verb_of(Memory.say)
    listed = "topic title body entry_type role agent ball supersedes facts"
    hints = {
        **AgentTool.hints,
        "body": "Markdown. Cite files by path and entries by id.",
        "entry_type": "Note, Plan, Decision, PR or Closure",
        "role": "Or planner, critic, tester, pm, scribe",
        "supersedes": "Ids of decisions that this replaces",
        "facts": "Each 'subject|predicate|object'",
        "ball": "Who acts next; else your counterpart",
    }


class AckTool(_EntryTool):
    """Add a short entry and leave the ball where it is."""

    verb = verb_of(Memory.ack)
    listed = "topic body agent"
    omitted = ("entry_type", "status", "ball")


class HandoffTool(_EntryTool):
    """Pass a thread's ball to another agent, with a note."""

    verb = verb_of(Memory.handoff)
    listed = "topic to note agent"


class SetStatusTool(Tool):
    """Set a thread's status: OPEN, IN_REVIEW, BLOCKED or CLOSED."""

    verb = verb_of(Memory.set_status)
    listed = "topic status"
    ignored = ("agent", "agent_func")

    def run(self, caller: Caller) -> str:
        return render.thread_line(caller.memory.set_status(**self.given()).model_dump())


class LinkTool(Tool):
    """Record that entry a supersedes, amends or references entry b."""

    verb = verb_of(Memory.link)
    listed = "a relation b"


class DismissTool(Tool):
    """Record that a newer decision does not replace an older one."""

    verb = verb_of(Memory.dismiss)
    listed = "newer older"


class RememberTool(Tool):
    """Keep what happened (episodic) or a lesson (procedural), outside any thread."""

    verb = verb_of(Memory.remember)
    listed = "text kind task outcome tags"
    hints = {"outcome": "success or failure"}
    ignored = ("agent", "agent_func")

    def run(self, caller: Caller) -> str:
        kept = caller.memory.remember(**self.given())
        tags = f", tags: {render.brief(', '.join(kept.tags))}" if kept.tags else ""
        return f"Saved {kept.id} ({kept.kind}{tags})."


class ConsolidateTool(Tool):
    """Distil new entries and episodes into facts."""

    verb = verb_of(Memory.consolidate)
    omitted = ("extractor", "dry_run")
