"""Gemini CLI's sessions: lines of JSON, or in older versions one object."""

import re
from itertools import takewhile
from pathlib import Path

from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, object_at, objects_in, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.sources.transcripts.dialogue import Dialogue, blocks_of

_ANSWER = re.compile(r'"type":\s*"gemini"')
_ATTACHED_FILES = "--- Content from referenced files ---"


class GeminiSession:
    def recognises(self, candidate: Candidate) -> bool:
        has_answer = candidate.has_keys("content") and _ANSWER.search(candidate.opening)
        return bool(has_answer) or candidate.has_keys("sessionId", "projectHash")

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue("Gemini")
        is_one_object = Candidate(path).opening.partition("\n")[0].strip() == "{"
        messages: dict[str, Json] = {}
        for line in (json_values.whole if is_one_object else json_values.by_line)(
            path, batch.problems
        ):
            dialogue.session = text_at(line, "sessionId") or dialogue.session
            if (rewound := text_at(line, "$rewindTo")) in messages:
                messages = {key: messages[key] for key in takewhile(rewound.__ne__, messages)}
            listed = objects_in((object_at(line, "$set") or line).get("messages"))
            # A message is written again, under its id, as its tool calls finish.
            for each in listed or [line] * ("type" in line):
                messages[text_at(each, "id") or str(len(messages))] = _without_output(each)
        for message in messages.values():
            _add(dialogue, message)
        return dialogue.add_to(batch, path, context.person)


def _without_output(message: Json) -> Json:
    calls = [
        {"name": text_at(each, "name"), "file_path": text_at(object_at(each, "args"), "file_path")}
        for each in objects_in(message.get("toolCalls"))
        if each.get("status") not in ("error", "cancelled")
    ]
    parts = (
        text_at(each, "text")
        for each in blocks_of(message.get("content"))
        if not each.get("thought")
    )
    text = "".join(parts).partition(_ATTACHED_FILES)[0]
    return {
        "type": message.get("type"),
        "at": instant_at(message, "timestamp"),
        "text": text,
        "calls": calls,
    }


def _add(dialogue: Dialogue, message: Json) -> None:
    if message["type"] == "user":
        dialogue.person(message["text"], message["at"])
    elif message["type"] == "gemini":
        dialogue.agent(message["text"], message["at"])
        for call in message["calls"]:
            dialogue.tool("", call["name"], call, message["at"])
