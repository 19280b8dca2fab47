"""Codex's rollouts. Its events repeat the response items, so only those are read."""

import json
import re
from pathlib import Path

from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, object_at, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.sources.transcripts.dialogue import Dialogue, blocks_of

_LINE_TYPE = re.compile(r'"type":\s*"(?:session_meta|response_item|turn_context)"')
_INSTRUCTIONS = "# AGENTS.md instructions"
_REQUEST = "## My request for Codex:"


class CodexRollout:
    def recognises(self, candidate: Candidate) -> bool:
        return candidate.has_keys("payload") and _LINE_TYPE.search(candidate.opening) is not None

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue("Codex")
        for line in json_values.by_line(path, batch.problems):
            payload, instant = object_at(line, "payload"), instant_at(line, "timestamp")
            if line.get("type") == "session_meta" and not dialogue.session:
                dialogue.session, dialogue.folder = text_at(payload, "id"), text_at(payload, "cwd")
            elif line.get("type") != "response_item":
                continue
            elif payload.get("type") in ("function_call", "custom_tool_call"):
                name = text_at(payload, "name")
                dialogue.tool(text_at(payload, "call_id"), name, _arguments(payload), instant)
            elif payload.get("type") == "message" and payload.get("role") in ("user", "assistant"):
                texts = (text_at(each, "text") for each in blocks_of(payload.get("content")))
                text = "\n\n".join(each for each in texts if not each.startswith(_INSTRUCTIONS))
                if payload["role"] == "user":
                    dialogue.person(text.split(_REQUEST, 1)[-1], instant)
                else:
                    dialogue.agent(text, instant)
        return dialogue.add_to(batch, path, context.person)


def _arguments(call: Json) -> Json:
    try:
        return {"input": call.get("input"), **json.loads(text_at(call, "arguments") or "{}")}
    except (ValueError, TypeError, RecursionError):
        return {}
