"""Codex's rollouts. Its events repeat the response items, so only those are read."""

import re
from collections.abc import Iterable

from threadgraph.sources.json_values import (
    Json,
    instant_at,
    label_at,
    object_at,
    objects_in,
    parsed,
    text_at,
)
from threadgraph.sources.reader import Candidate
from threadgraph.sources.transcripts import words
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

_LINE_TYPE = re.compile(r'"type":\s*"(?:session_meta|response_item|turn_context)"', re.I)


def _recognises(candidate: Candidate) -> bool:
    return candidate.has_keys("payload") and _LINE_TYPE.search(candidate.opening) is not None


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    starts, questions = list[int](), dict[str, str]()
    for line in lines:
        item, instant = object_at(line, "payload"), instant_at(line, "timestamp")
        row, kind = label_at(line, "type"), label_at(item, "type")
        role = label_at(item, "role") if row == "response_item" else ""
        if row == "session_meta":
            if object_at(item, "source").keys() & {"subagent", "internal"}:
                return
            # A fork has its own header first, and may then repeat its ancestors' rollouts.
            dialogue.session = dialogue.session or text_at(item, "id")
            dialogue.folder = dialogue.folder or text_at(item, "cwd")
            dialogue.family = text_at(item, "forked_from_id", "id")
        elif row == "compacted" and dialogue.is_answering():
            texts = dialogue.messages[-1].texts  # The summary was recorded as an answer too.
            if texts and text_at(item, "message").endswith(texts[-1]):
                del texts[-1]
        elif kind == "thread_rolled_back" and isinstance(count := item.get("num_turns"), int):
            for _ in range(min(count, len(starts))):
                del dialogue.messages[starts.pop() :]
        elif kind in ("function_call", "custom_tool_call"):
            given = {"input": item.get("input")} | parsed(text_at(item, "arguments"))
            dialogue.tool(instant, "", text_at(item, "name"), given)
            asked = [q for q in objects_in(given.get("questions")) if not q.get("isSecret")]
            questions |= {text_at(each, "id"): text_at(each, "question") for each in asked}
        elif kind == "function_call_output" and questions:
            answers = object_at(parsed(text_at(item, "output")), "answers")
            chosen = ((q, object_at(answers, key).get("answers")) for key, q in questions.items())
            pairs = ((q, "\n".join(map(str, said))) for q, said in chosen if isinstance(said, list))
            dialogue.interject(instant, words.replies(pairs))
        elif role == "assistant":
            dialogue.agent(instant, "\n\n".join(texts_in(item.get("content"))))
        elif role == "user":
            blocks = _typed_blocks(item)
            if words.typed(*texts_in(blocks)) or any("text" not in each for each in blocks):
                starts.append(len(dialogue.messages))
            dialogue.person(instant, *texts_in(blocks))


def _typed_blocks(item: Json) -> list[Json]:
    """Newer versions say of each block whether it is the user's."""
    content = item.get("content")
    blocks = [{"text": content}] if isinstance(content, str) else objects_in(content)
    kinds = object_at(item, "internal_chat_message_metadata_passthrough").get("content_item_kinds")
    if not isinstance(kinds, list) or len(kinds) != len(blocks):
        return blocks
    pairs = zip(blocks, map(str, kinds), strict=True)
    return [block for block, kind in pairs if kind.startswith(("user.", "unknown"))]


READER = TranscriptReader("Codex", _recognises, _follow)
