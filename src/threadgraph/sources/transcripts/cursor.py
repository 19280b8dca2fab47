"""Cursor's transcripts. They have no times, so the file's own is taken."""

import re
from collections.abc import Iterable

from threadgraph.sources.json_values import Json, label_at, object_at, objects_in, text_at
from threadgraph.sources.reader import Candidate
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

_FIRST_LINE = re.compile(r'\{\s*"role":\s*"(?:user|assistant)",\s*"message"', re.I)
# It stands where the model's thinking was.
_HIDDEN = "[REDACTED]"


def _recognises(candidate: Candidate) -> bool:
    has_query = candidate.has_keys("role", "message") and "<user_query>" in candidate.opening
    return has_query or _FIRST_LINE.match(candidate.opening) is not None


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    for line in lines:
        content = object_at(line, "message").get("content")
        if label_at(line, "role") == "user":
            dialogue.person(None, *texts_in(content))
        elif label_at(line, "role") == "assistant":
            dialogue.agent(None, "\n\n".join(texts_in(content)).removesuffix(_HIDDEN))
            for block in objects_in(content):
                dialogue.tool(None, "", text_at(block, "name"), object_at(block, "input"))


READER = TranscriptReader("Cursor", _recognises, _follow)
