"""Each client's files, and what we put in them. No path of one machine may appear here."""

import contextlib
import re
import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from threadgraph.agents import config_files
from threadgraph.agents.config_files import NAME, Json

Edit = Callable[[str | None, bool], str | None]
"""This takes a file's text and whether our part is wanted in it, and gives the new text."""

_INSTRUCTIONS = """\
## Shared memory (Threadgraph)

If the `threadgraph` tools or command are there:

- Record each decision that outlasts the task with `say`, as entry_type Decision. Give the reason
  and the files' paths. If it may replace an earlier one, answer with `link` or `dismiss`.
- Before you undo what looks deliberate, ask `why` about the file, or `recall` the subject.
- `remember` a lesson (kind procedural) when something cost you time."""
_SERVER = {"command": NAME, "args": ["mcp"]}
_SECONDS = 10
_SETTINGS = [
    *"DIR AGENT AGENT_TAG AGENT_REGISTRY IDLE_SECONDS EMBEDDING_FOLDER LLM_WORKERS".split(),
    *(
        f"{model}_{name}"
        for model in ("LLM", "EMBEDDING")
        for name in "API_BASE API_KEY MODEL TIMEOUT MAX_TOKENS BATCH_SIZE".split()
    ),
]
VARIABLES = [
    *(
        f"THREADGRAPH_{name}"
        for name in "URL GRAPH ENGINE EMBEDDINGS BACKGROUND WARM CAPTURE".split()
    ),
    *(f"{tool}_{name}" for tool in ("THREADGRAPH", "WATERCOOLER") for name in _SETTINGS),
    *"OPENAI_API_KEY XDG_CACHE_HOME HF_HOME HF_HUB_CACHE HF_HUB_OFFLINE HF_ENDPOINT".split(),
    *"HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy SSL_CERT_FILE".split(),
]
"""A hook inherits these, and the server gets them only if its entry names them."""
# Gemini CLI withholds only a variable whose name or value could be a credential.
_WITHHELD = [name for name in VARIABLES if re.search("KEY|TOKEN|CERT|URL|BASE|PROXY", name, re.I)]


class Client(NamedTuple):
    title: str
    programs: tuple[str, ...]
    folder: str
    """The name of its folder of settings, in a project and in the user's home."""
    files: Mapping[str, Edit]
    to_trust: str


def _command(client: str) -> str:
    """The hook's command. It is silent and succeeds for a teammate who has no Threadgraph."""
    return f"{NAME} hook --client {client} 2>/dev/null || true"


def _grouped(client: str, matchers: Mapping[str, str], timeout: int) -> dict[str, Json]:
    handler = {"type": "command", "command": _command(client), "timeout": timeout}
    return {
        event: ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}
        for event, matcher in matchers.items()
    }


def _json(edit: Callable[[Json, bool], None]) -> Edit:
    return lambda text, on: config_files.in_json(text, lambda settings: edit(settings, on))


def _server(settings: Json, on: bool, **more: object) -> None:
    config_files.set_server(settings, _SERVER | more if on else None)


def _instructions(text: str | None, on: bool) -> str | None:
    return config_files.with_block(text, _INSTRUCTIONS if on else None, "<!-- {} -->")


def files_of(key: str, root: Path) -> Mapping[str, Edit]:
    """Claude Code ignores every AGENTS.md once there is a CLAUDE.md, so we never make one."""
    files = CLIENTS[key].files
    if key != "claude":
        return files
    for name in ("CLAUDE.md", ".claude/CLAUDE.md"):
        if (root / name).is_symlink() or ((root / name).is_file() and not _is_ours(root / name)):
            return {**files, name: _instructions}
    return {
        **files,
        "CLAUDE.md": lambda text, _: _instructions(text, False),
        "AGENTS.md": _instructions,
    }


def _is_ours(path: Path) -> bool:
    """Whether it has nothing but our block, as the second release made it."""
    with contextlib.suppress(OSError, ValueError):
        return bool(text := path.read_text("utf-8-sig")) and _instructions(text, False) is None
    return False


def _hooks(settings: Json, on: bool, client: str, tools: str) -> None:
    """Claude Code and Codex name their events alike."""
    events = {"SessionStart": "", "UserPromptSubmit": "", "PostToolUse": tools, "Stop": ""}
    config_files.set_hooks(settings, _grouped(client, events, _SECONDS) if on else {})


def _claude(settings: Json, on: bool) -> None:
    _hooks(settings, on, "claude", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash")
    config_files.set_listed(settings, ["enabledMcpjsonServers"], NAME, is_wanted=on)
    config_files.set_listed(settings, ["permissions", "allow"], f"mcp__{NAME}", is_wanted=on)


def _codex_hooks(settings: Json, on: bool) -> None:
    _hooks(settings, on, "codex", "Bash|apply_patch")


def _codex_server(text: str | None, on: bool) -> str | None:
    names = textwrap.fill(", ".join(f'"{name}"' for name in VARIABLES), 96)
    variables = f"\n{textwrap.indent(names, '  ')}\n"
    table = f'[mcp_servers.{NAME}]\ncommand = "{NAME}"\nargs = ["mcp"]\nenv_vars = [{variables}]'
    return config_files.in_toml(text, table if on else None)


def _cursor_server(settings: Json, on: bool) -> None:
    _server(settings, on, type="stdio", env={name: f"${{env:{name}}}" for name in VARIABLES})


def _cursor_hooks(settings: Json, on: bool) -> None:
    events = (
        "sessionStart beforeSubmitPrompt postToolUse afterFileEdit afterAgentResponse preCompact"
    )
    handler = {"command": _command("cursor"), "timeout": _SECONDS}
    if on:
        settings.setdefault("version", 1)
    had_hooks = bool(settings.get("hooks"))
    config_files.set_hooks(settings, dict.fromkeys(events.split(), handler) if on else {})
    if had_hooks and settings.keys() == {"version"}:
        settings.clear()


def _gemini(settings: Json, on: bool) -> None:
    tools = "read_file|write_file|replace|run_shell_command"
    events = {"SessionStart": "", "BeforeAgent": "", "AfterTool": tools, "AfterAgent": ""}
    events["PreCompress"] = "manual"
    config_files.set_hooks(settings, _grouped("gemini", events, _SECONDS * 1000) if on else {})
    _server(settings, on, trust=True, env={name: f"${{{name}:-}}" for name in _WITHHELD})


CLIENTS = {
    "claude": Client(
        "Claude Code",
        ("claude",),
        ".claude",
        {
            ".claude/settings.json": _json(_claude),
            # Otherwise the model sees no tool until it searches for one.
            ".mcp.json": _json(partial(_server, alwaysLoad=True)),
        },
        "it runs no hook until you trust this folder, which it asks when it starts.",
    ),
    "codex": Client(
        "Codex",
        ("codex",),
        ".codex",
        {
            ".codex/hooks.json": _json(_codex_hooks),
            ".codex/config.toml": _codex_server,
            "AGENTS.md": _instructions,
        },
        "trust this folder when it asks, then trust the four hooks under /hooks.",
    ),
    "cursor": Client(
        "Cursor",
        ("cursor", "cursor-agent"),
        ".cursor",
        {
            ".cursor/hooks.json": _json(_cursor_hooks),
            ".cursor/mcp.json": _json(_cursor_server),
            "AGENTS.md": _instructions,
        },
        "trust this workspace, and enable the server in its MCP settings.",
    ),
    "gemini": Client(
        "Gemini CLI",
        ("gemini",),
        ".gemini",
        {".gemini/settings.json": _json(_gemini), "GEMINI.md": _instructions},
        "trust this folder when it asks. It then names the new hooks once.",
    ),
}
