"""Codex's rollouts. Its events repeat the response items, so only those are read."""

import re
from collections.abc import Iterable

from threadgraph.sources.json_values import Json, parsed
from threadgraph.sources.reader import Preview
from threadgraph.sources.transcripts import words
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, blocks_in, texts_in

_LINE_TYPE = re.compile(r'"type":\s*"(?:session_meta|response_item|turn_context)"', re.I)


def _recognises(preview: Preview) -> bool:
    return preview.has_keys("payload") and _LINE_TYPE.search(preview.opening) is not None


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    starts, questions = list[int](), dict[str, str]()
    for line in lines:
        item, instant = line.child("payload"), line.instant("timestamp")
        row, kind = line.label("type"), item.label("type")
        role = item.label("role") if row == "response_item" else ""
        if row == "session_meta":
            if item.child("source").keys() & {"subagent", "internal"}:
                return
            # A fork has its own header first, and may then repeat its ancestors' rollouts.
            dialogue.session = dialogue.session or item.text("id")
            dialogue.folder = dialogue.folder or item.text("cwd")
            dialogue.family = item.text("forked_from_id", "id")
        elif row == "compacted" and dialogue.is_answering():
            texts = dialogue.messages[-1].texts  # The summary was recorded as an answer too.
            if texts and item.text("message").endswith(texts[-1]):
                del texts[-1]
        elif kind == "thread_rolled_back" and isinstance(count := item.get("num_turns"), int):
            for _ in range(min(count, len(starts))):
                del dialogue.messages[starts.pop() :]
        elif kind in ("function_call", "custom_tool_call"):
            given = Json({"input": item.get("input")} | parsed(item.text("arguments")))
            dialogue.tool(instant, "", item.text("name"), given)
            asked = [q for q in given.children("questions") if not q.get("isSecret")]
            questions |= {each.text("id"): each.text("question") for each in asked}
        elif kind == "function_call_output" and questions:
            answers = parsed(item.text("output")).child("answers")
            chosen = ((q, answers.child(key).get("answers")) for key, q in questions.items())
            pairs = ((q, "\n".join(map(str, said))) for q, said in chosen if isinstance(said, list))
            dialogue.interject(instant, words.replies(pairs))
        elif role == "assistant":
            dialogue.agent(instant, "\n\n".join(texts_in(item)))
        elif role == "user":
            blocks = _typed_blocks(item)
            texts = texts_in(Json(content=blocks))
            if words.typed(*texts) or any("text" not in each for each in blocks):
                starts.append(len(dialogue.messages))
            dialogue.person(instant, *texts)


def _typed_blocks(item: Json) -> list[Json]:
    """The blocks that the person typed. Newer versions say of each block whose it is."""
    blocks = blocks_in(item)
    kinds = item.child("internal_chat_message_metadata_passthrough").get("content_item_kinds")
    if not isinstance(kinds, list) or len(kinds) != len(blocks):
        return blocks
    pairs = zip(blocks, map(str, kinds), strict=True)
    return [block for block, kind in pairs if kind.startswith(("user.", "unknown"))]


READER = TranscriptReader("Codex", _recognises, _follow)
