"""Every tool: those with wording of their own, and a plain one for each other verb that asks."""

from threadgraph.api.memory import VERBS
from threadgraph.api.verbs import LOCAL, Verb
from threadgraph.mcp import find_tools, pages, read_tools, write_tools
from threadgraph.mcp.pages import Listing, PagedTool
from threadgraph.mcp.tool import Caller, Tool

# In the order of the tool list.
_WORDED: list[type[Tool]] = [
    *(write_tools.Say, write_tools.Ack, write_tools.Handoff, write_tools.SetStatus),
    read_tools.Brief,
    *(read_tools.Inbox, read_tools.ListThreads, read_tools.Read, read_tools.ReadEntry),
    *(find_tools.Search, find_tools.Recall, find_tools.Why),
    *(write_tools.Link, write_tools.Dismiss),
    *(write_tools.Remember, write_tools.Consolidate),
    *(find_tools.Facts, find_tools.Path, find_tools.Cypher),
]


class _PagedJson(PagedTool):
    def run(self, caller: Caller) -> str:
        found = self.verb.method(caller.memory, **self.given()).model_dump(mode="json")
        key = self.verb.paged or ""
        items = found.pop(key)[self.offset :]
        listing = Listing(key=key, items=items, show=pages.as_json, empty="None.", beside=found)
        return self.page(caller, listing)


def all_tools() -> dict[str, type[Tool]]:
    tools = {tool.verb.name: tool for tool in _WORDED}
    tools |= {name: _plain(v) for name, v in VERBS.items() if v.is_tool and name not in tools}
    return {name: tool.with_arguments() for name, tool in tools.items()}


def _plain(verb: Verb) -> type[Tool]:
    """It has the verb's help, and answers in JSON."""
    helps = {each.name: each.help for each in verb.arguments.values() if LOCAL not in each.marks}
    listed = " ".join([*helps, "offset"] if verb.paged else helps)
    members = {"__doc__": verb.summary, "verb": verb, "listed": listed, "hints": helps}
    return type(verb.name, (_PagedJson if verb.paged else Tool,), members)
