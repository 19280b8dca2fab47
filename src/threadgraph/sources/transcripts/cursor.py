"""Cursor's transcripts. They have no times, so the file's own is taken."""

import re
from pathlib import Path

from threadgraph.sources import json_values
from threadgraph.sources.json_values import object_at, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.sources.transcripts.dialogue import Dialogue, blocks_of

_FIRST_LINE = re.compile(r'\{\s*"role":\s*"(?:user|assistant)",\s*"message"')
_QUERY = re.compile(r"<user_query>(.*)</user_query>", re.DOTALL)
# It stands where the model's thinking was.
_HIDDEN = "[REDACTED]"


class CursorTranscript:
    def recognises(self, candidate: Candidate) -> bool:
        has_query = candidate.has_keys("role", "message") and "<user_query>" in candidate.opening
        return has_query or _FIRST_LINE.match(candidate.opening) is not None

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue("Cursor")
        for line in json_values.by_line(path, batch.problems):
            blocks = blocks_of(object_at(line, "message").get("content"))
            text = "\n\n".join(
                text_at(each, "text") for each in blocks if each.get("type") == "text"
            )
            if line.get("role") == "user":
                dialogue.person(query[1] if (query := _QUERY.search(text)) else text, None)
            elif line.get("role") == "assistant":
                dialogue.agent(text.removesuffix(_HIDDEN), None)
                for block in (each for each in blocks if each.get("type") == "tool_use"):
                    dialogue.tool("", text_at(block, "name"), object_at(block, "input"), None)
        return dialogue.add_to(batch, path, context.person)
