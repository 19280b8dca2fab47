"""The tools that read threads."""

from collections.abc import Iterator

from pydantic import Field

from threadgraph.api.memory import Memory
from threadgraph.api.verbs import verb_of
from threadgraph.errors import InputError, NotFoundError
from threadgraph.mcp import pages, render
from threadgraph.mcp.pages import Budget, Format, Pageable, PagedTool
from threadgraph.mcp.render import Json
from threadgraph.mcp.tool import AgentTool, Caller, Tool
from threadgraph.results.nodes import Entry, ThreadList, ThreadPage

_ENTRIES_AT_ONCE = 50


class ListTool(PagedTool):
    """List threads, newest first."""

    verb = verb_of(Memory.list)
    listed = "open_only offset"
    omitted = ("closed",)
    ignored = ("scan",)

    def listing(self, caller: Caller) -> Pageable:
        found = caller.memory.list(**self.given())
        return _threads(found, self.offset, "There are no such threads.")


class InboxTool(PagedTool, AgentTool):
    """List the threads whose ball is yours."""

    verb = verb_of(Memory.inbox)
    listed = "agent offset"

    def listing(self, caller: Caller) -> Pageable:
        # The name gets its tag, or the agent would get the threads of every teammate's Claude.
        agent = (name := self.author(caller)) and caller.memory.signature(name)
        empty = f"No thread waits for {agent or 'you'}. `list` shows who has each ball."
        return _threads(caller.memory.inbox(agent=agent), self.offset, empty)


class BriefTool(AgentTool):
    """What to know before starting on this branch: inbox, decisions, news."""

    verb = verb_of(Memory.brief)

    def run(self, caller: Caller) -> str:
        return caller.memory.brief(agent=self.author(caller), **self.given()).text


class ReadTool(PagedTool):
    """Read a thread's entries in order, as many as fit the budget of tokens."""

    verb = verb_of(Memory.read)
    listed = "topic offset limit summary_only budget"

    summary_only: bool = False
    end_index: int | None = Field(None, ge=0)

    def listing(self, caller: Caller) -> Pageable:
        first = self._batch(caller, self.offset)
        thread = first.thread.model_dump()
        entries = (entry.model_dump() for entry in self._entries(caller, first))
        return Pageable(
            key="entries",
            items=map(render.excerpted, entries) if self.summary_only else entries,
            show=render.entry_excerpt if self.summary_only else render.whole_entry,
            empty="There are no entries.",
            heading=f"# {render.thread_line(thread)}",
            beside={"thread": thread | {"summary": render.brief(thread["summary"])}},
            gap="\n\n",
            rest_of=lambda entry, kept: _rest_of(entry, 0 if self.summary_only else kept),
        )

    def _entries(self, caller: Caller, batch: ThreadPage) -> Iterator[Entry]:
        start = self.offset
        while batch.entries:
            for entry in batch.entries:
                if self.end_index is not None and entry.index > self.end_index:
                    return
                yield entry
            if len(batch.entries) < _ENTRIES_AT_ONCE:
                return
            start += _ENTRIES_AT_ONCE
            batch = self._batch(caller, start)

    def _batch(self, caller: Caller, start: int) -> ThreadPage:
        return caller.memory.read(offset=start, limit=_ENTRIES_AT_ONCE, **self.given())


class ReadEntryTool(Tool):
    """Read one entry, from the character at offset."""

    verb = verb_of(Memory.read_entry)
    listed = "entry_id offset"
    omitted = ("history",)

    entry_id: str | None = None
    offset: int = Field(0, ge=0)
    topic: str | None = None
    index: int | None = Field(None, ge=0)
    budget: Budget = pages.USUAL_BUDGET
    format: Format = "text"

    def run(self, caller: Caller) -> str:
        entry = self._entry(caller).model_dump()
        body = entry["body"][self.offset :]

        def cut_to(length: int) -> str:
            part = pages.clipped(entry, length) | {"body": body[:length]}
            advice = caller.in_own_terms(_rest_of(entry, self.offset + length))
            more = advice if length < len(body) else None
            if self.format == "json":
                return pages.as_json(part | {"more": more})
            return render.whole_entry(part) + (f"\n\n[{more}]" if more else "")

        return pages.longest_within(self.budget, cut_to)

    def _entry(self, caller: Caller) -> Entry:
        if self.entry_id:
            return caller.memory.read_entry(self.entry_id)
        if self.topic is None or self.index is None:
            raise InputError("Give `entry_id`, or else `topic` and `index`.")
        page = caller.memory.read(self.topic, offset=self.index, limit=1)
        if not page.entries:
            raise NotFoundError(
                f"There is no entry at index {self.index}. Indexes start at 0, and this "
                f"thread's count of entries is {page.thread.entry_count}."
            )
        return page.entries[0]


def _threads(found: ThreadList, offset: int, empty: str) -> Pageable:
    threads = (thread.model_dump() for thread in found.threads[offset:])
    return Pageable(
        key="threads", items=threads, show=lambda t: f"- {render.thread_line(t)}", empty=empty
    )


def _rest_of(entry: Json, start: int) -> str:
    return (
        "This entry is cut short. For the rest, call `read_entry` with "
        f"entry_id={entry['entry_id']} and offset={start}."
    )
