"""The list of commands in `--help`, grouped by task."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "Every day": "init status search why history check say read list decisions",
    "Take turns": "inbox ack handoff set-status set-ball init-thread append-entry read-entry",
    "Keep decisions true": "review link dismiss stale",
    "Correct and tidy": "edit move rename archive forget",
    "Agents": "brief recall remember share mcp hook",
    "Facts": "facts entities consolidate alias retract",
    "Explore": "ui files related path analyze cypher export export-falkordb",
    "Sources and git": "source import sync upgrade setup-worktree project",
    "Serve": "serve create-token list-tokens revoke-token",
}
_OTHERS = "Look after the store"


class GroupedHelp(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        groups = {title: names.split() for title, names in GROUPS.items()}
        placed = {name for names in groups.values() for name in names}
        groups[_OTHERS] = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        for title, names in groups.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(200))
                        for name in names
                        if name in self.commands
                    ]
                )
