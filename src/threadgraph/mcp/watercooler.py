"""The thread and search tools under Watercooler's names, for prompts that already use them."""

from typing import Any

from pydantic import Field

from threadgraph.mcp import find_tools, read_tools
from threadgraph.mcp.pages import Format
from threadgraph.mcp.tool import Tool

RENAMED = {
    "say": "watercooler_say",
    "ack": "watercooler_ack",
    "handoff": "watercooler_handoff",
    "set_status": "watercooler_set_status",
    "list": "watercooler_list_threads",
    "read": "watercooler_read_thread",
    "read_entry": "watercooler_get_thread_entry",
    "search": "watercooler_search",
}


class ListThreadEntries(read_tools.ReadTool):
    """List a thread's entries, without their bodies."""

    listed = "topic offset limit"

    summary_only: bool = True
    format: Format = "json"


class GetThreadEntryRange(read_tools.ReadTool):
    """Read a range of a thread's entries."""

    listed = "topic start_index end_index"


class FindSimilar(find_tools.SearchTool):
    """Find entries like this one."""

    listed = "entry_id limit"

    similar_to: str
    limit: int = Field(5, ge=1)

    def given(self) -> dict[str, Any]:
        return super().given() | {"similar_to": self.similar_to}


ADDED: dict[str, type[Tool]] = {
    "watercooler_list_thread_entries": ListThreadEntries.with_arguments(),
    "watercooler_get_thread_entry_range": GetThreadEntryRange.with_arguments(),
    "watercooler_find_similar": FindSimilar.with_arguments(),
}
