"""Cursor's transcripts. They have no times, so the file's own is taken."""

import re
from collections.abc import Iterable

from threadgraph.sources.json_values import Json
from threadgraph.sources.reader import Preview
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

_FIRST_LINE = re.compile(r'\{\s*"role":\s*"(?:user|assistant)",\s*"message"', re.I)
# Cursor writes this where the model's thinking was.
_HIDDEN = "[REDACTED]"


def _recognises(preview: Preview) -> bool:
    has_query = preview.has_keys("role", "message") and "<user_query>" in preview.opening
    return has_query or _FIRST_LINE.match(preview.opening) is not None


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    for line in lines:
        message = line.child("message")
        if line.label("role") == "user":
            dialogue.person(None, *texts_in(message))
        elif line.label("role") == "assistant":
            dialogue.agent(None, "\n\n".join(texts_in(message)).removesuffix(_HIDDEN))
            for block in message.children("content"):
                dialogue.tool(None, "", block.text("name"), block.child("input"))


READER = TranscriptReader("Cursor", _recognises, _follow)
