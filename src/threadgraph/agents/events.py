"""What a client sends to a hook, and how it wants the answer. Pure."""

import json
from dataclasses import dataclass, field
from enum import Enum, auto

from threadgraph.agents.clients import CLIENTS
from threadgraph.errors import InputError
from threadgraph.sources.json_values import Json


class Kind(Enum):
    START = auto()
    PROMPT = auto()
    TOOL = auto()
    ANSWER = auto()
    COMPACTION = auto()
    """Only a client that sends no start event after a compaction sends this."""
    OTHER = auto()


_KINDS = {
    name: kind
    for kind, names in {
        Kind.START: "SessionStart sessionStart",
        Kind.PROMPT: "UserPromptSubmit BeforeAgent beforeSubmitPrompt",
        Kind.TOOL: "PreToolUse PostToolUse AfterTool postToolUse afterFileEdit",
        Kind.ANSWER: "Stop AfterAgent afterAgentResponse",
        Kind.COMPACTION: "PreCompress preCompact",
    }.items()
    for name in names.split()
}
_LONGEST_SESSION = 200


@dataclass(frozen=True, kw_only=True)
class Event:
    client: str
    name: str
    kind: Kind
    session: str
    folder: str
    transcript: str = ""
    subagent: str = ""
    """The id of the subagent that sent it. A subagent has a context of its own."""
    forgets: bool = False
    """Whether the agent loses what it was told."""
    prompt: str = ""
    answer: str = ""
    tool: str = ""
    arguments: Json = field(default_factory=Json)
    has_run: bool = True
    """False for a call that is yet to run, or that failed."""

    @property
    def agent(self) -> str:
        return self.client.title()

    @property
    def takes_context(self) -> bool:
        is_cursors_prompt = self.client == "cursor" and self.kind is Kind.PROMPT
        is_wanted = self.kind in (Kind.START, Kind.PROMPT, Kind.TOOL)
        return is_wanted and not is_cursors_prompt and self.name != "afterFileEdit"


def parse(client: str, payload: object) -> Event:
    if client not in CLIENTS:
        raise InputError(f"The client must be one of {', '.join(CLIENTS)}, not {client[:80]!r}.")
    if not isinstance(payload, dict):
        raise InputError("The event is not a JSON object.")
    sent = Json(payload)
    name = sent.text("hook_event_name")[:80]
    kind, roots = _KINDS.get(name, Kind.OTHER), sent.get("workspace_roots")
    # Gemini CLI announces a compression before each request, and seldom goes on to make one.
    is_only_a_check = name == "PreCompress" and sent.get("trigger") == "auto"
    return Event(
        # Cursor also runs Claude Code's hooks, and the two calls must count as one.
        client="cursor" if "cursor_version" in sent else client,
        name=name,
        kind=Kind.OTHER if is_only_a_check else kind,
        session=sent.text("conversation_id", "session_id")[:_LONGEST_SESSION],
        folder=sent.text("cwd") or str(roots[0] if isinstance(roots, list) and roots else ""),
        transcript=sent.text("transcript_path"),
        subagent=sent.text("agent_id")[:_LONGEST_SESSION],
        forgets=kind is Kind.COMPACTION or sent.get("source") in ("compact", "clear"),
        prompt=sent.text("prompt"),
        answer=sent.text("last_assistant_message", "prompt_response", "text"),
        tool="edit" if name == "afterFileEdit" else sent.text("tool_name"),
        arguments=sent.child("tool_input") or Json(file_path=sent.text("file_path")),
        has_run=name != "PreToolUse" and not sent.child("tool_response").get("error"),
    )


def reply(event: Event, context: str) -> str:
    """What the hook prints: one line of JSON, or nothing."""
    if event.name == "beforeSubmitPrompt":
        return json.dumps({"continue": True})
    if not context:
        return ""
    if event.name[0].islower():
        return json.dumps({"additional_context": context})
    output = {"hookEventName": event.name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output})
