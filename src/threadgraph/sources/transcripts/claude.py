"""Claude Code's transcripts."""

from pathlib import Path

from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, object_at, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.sources.transcripts.dialogue import Dialogue, blocks_of

# A sidechain is a subagent's, whose "user" is the main agent.
_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")
_NOTICES = (
    "[Request interrupted",
    "This session is being continued from a previous",
    "Caveat: The messages below",
)


class ClaudeTranscript:
    def recognises(self, candidate: Candidate) -> bool:
        has_messages = candidate.has_keys("sessionId|parentUuid", "message", "role")
        return has_messages or candidate.has_keys("leafUuid|trackedFileBackups|isSidechain")

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue("Claude")
        for given in json_values.by_line(path, batch.problems):
            line = _as_a_prompt(given)
            if line.get("type") not in ("user", "assistant") or any(map(line.get, _NOT_SPOKEN)):
                continue
            dialogue.session = text_at(line, "sessionId") or dialogue.session
            dialogue.folder = dialogue.folder or text_at(line, "cwd")
            blocks = blocks_of(object_at(line, "message").get("content"))
            texts = (text_at(each, "text") for each in blocks if each.get("type") == "text")
            text = "\n\n".join(each for each in texts if not each.startswith(_NOTICES))
            instant = instant_at(line, "timestamp")
            (dialogue.person if line["type"] == "user" else dialogue.agent)(text, instant)
            for block in blocks:
                if block.get("type") == "tool_use":
                    name, arguments = text_at(block, "name"), object_at(block, "input")
                    dialogue.tool(text_at(block, "id"), name, arguments, instant)
                    dialogue.agent(text_at(arguments, "plan") * (name == "ExitPlanMode"), instant)
                elif block.get("is_error"):
                    dialogue.failed(text_at(block, "tool_use_id"))
        return dialogue.add_to(batch, path, context.person)


def _as_a_prompt(line: Json) -> Json:
    """What is typed while the agent works is kept as an attachment."""
    attached = object_at(line, "attachment")
    if (
        attached.get("type") != "queued_command"
        or attached.get("commandMode", "prompt") != "prompt"
    ):
        return line
    return {**line, "type": "user", "message": {"content": attached.get("prompt")}}
