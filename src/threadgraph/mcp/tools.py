"""Every tool: those with wording of their own, and a plain one for each other verb that asks."""

from threadgraph.api.memory import VERBS
from threadgraph.api.verbs import LOCAL, Verb
from threadgraph.mcp import find_tools, read_tools, write_tools
from threadgraph.mcp.pages import PagedTool
from threadgraph.mcp.tool import Tool

# The tool list has them in this order.
_WORDED: list[type[Tool]] = [
    *(write_tools.SayTool, write_tools.AckTool, write_tools.HandoffTool, write_tools.SetStatusTool),
    read_tools.BriefTool,
    *(read_tools.InboxTool, read_tools.ListTool, read_tools.ReadTool, read_tools.ReadEntryTool),
    *(
        find_tools.SearchTool,
        find_tools.RecallTool,
        find_tools.WhyTool,
        find_tools.HistoryTool,
        find_tools.CheckTool,
    ),
    *(write_tools.LinkTool, write_tools.DismissTool),
    *(write_tools.RememberTool, write_tools.ConsolidateTool),
    *(find_tools.FactsTool, find_tools.PathTool, find_tools.CypherTool),
]


def all_tools() -> dict[str, type[Tool]]:
    tools = {tool.verb.name: tool for tool in _WORDED}
    tools |= {name: _plain(v) for name, v in VERBS.items() if v.is_tool and name not in tools}
    return {name: tool.with_arguments() for name, tool in tools.items()}


def _plain(verb: Verb) -> type[Tool]:
    """Make a tool that has the verb's own help, and answers in JSON."""
    helps = {each.name: each.help for each in verb.arguments.values() if LOCAL not in each.marks}
    listed = " ".join([*helps, "offset"] if verb.paged else helps)
    members = {"__doc__": verb.summary, "verb": verb, "listed": listed, "hints": helps}
    return type(verb.name, (PagedTool if verb.paged else Tool,), members)
