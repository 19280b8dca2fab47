"""Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator

from threadgraph.sources.json_values import (
    Json,
    instant_at,
    label_at,
    object_at,
    objects_in,
    text_at,
)
from threadgraph.sources.reader import Candidate
from threadgraph.sources.transcripts import words
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

# A sidechain is a subagent's, whose "user" is the main agent.
_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")
_REFUSAL, _REASON = "The user doesn't want to proceed", "the user said:\n"


def _recognises(candidate: Candidate) -> bool:
    has_messages = candidate.has_keys("sessionId|parentUuid", "message", "role")
    return has_messages or candidate.has_keys("leafUuid|trackedFileBackups|isSidechain")


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    seen, prompts = {""}, dict[str, int]()
    for line in _with_queued_prompts(lines):
        # A compaction or a resumption can write a row again.
        if (uuid := text_at(line, "uuid")) and uuid in seen:
            continue
        seen.add(uuid)
        message, instant = object_at(line, "message"), instant_at(line, "timestamp")
        is_human = object_at(line, "origin").get("kind", "human") == "human"
        if any(map(line.get, _NOT_SPOKEN)) or not is_human or message.get("model") == "<synthetic>":
            continue
        texts, blocks = texts_in(message.get("content")), objects_in(message.get("content"))
        if (kind := label_at(line, "type")) in ("user", "assistant"):
            dialogue.session = text_at(line, "sessionId") or dialogue.session
            dialogue.folder = dialogue.folder or text_at(line, "cwd")
        if kind == "interjection":
            dialogue.interject(instant, text_at(line, "content"))
        elif kind == "assistant":
            dialogue.agent(instant, "\n\n".join(texts))
            for call in (each for each in blocks if label_at(each, "type") == "tool_use"):
                name, given = text_at(call, "name"), object_at(call, "input")
                given["workdir"] = line.get("cwd")
                dialogue.tool(instant, text_at(call, "id"), name, given)
                dialogue.agent(instant, text_at(given, "plan") if name == "ExitPlanMode" else "")
        elif kind == "user":
            _add_results(dialogue, instant, object_at(line, "toolUseResult"), blocks)
            if not words.spoken(*texts):
                continue
            # After a rewind, the new prompt has the parent of the one that it replaces.
            if (parent := text_at(line, "parentUuid")) and parent in seen:
                del dialogue.messages[prompts.setdefault(parent, len(dialogue.messages)) :]
            dialogue.person(instant, *texts)


def _add_results(dialogue: Dialogue, instant: int | None, result: Json, blocks: list[Json]) -> None:
    """The person speaks through a tool's result by answering a question or refusing a call."""
    if "questions" in result and "afkTimeoutMs" not in result:
        notes = object_at(result, "annotations")
        pairs = [*object_at(result, "answers").items()]
        pairs += [(asked, text_at(object_at(notes, asked), "notes")) for asked in notes]
        dialogue.interject(instant, f"{words.replies(pairs)}\n\n{text_at(result, 'response')}")
    for block in (each for each in blocks if each.get("is_error")):
        dialogue.failed(text_at(block, "tool_use_id"))
        if (text := "".join(texts_in(block.get("content")))).startswith(_REFUSAL):
            dialogue.interject(instant, text.partition(_REASON)[2])


def _with_queued_prompts(lines: Iterable[Json]) -> Iterator[Json]:
    """What is typed while the agent works leaves a queue, and may also become an attachment."""
    queue, taken, attached = list[str](), list[Json](), list[str]()
    for line in lines:
        item, operation = object_at(line, "attachment"), line.get("operation")
        if label_at(item, "type") == "queued_command":
            attached += texts_in(item.get("prompt"))
            if item.get("commandMode", "prompt") == "prompt":
                prompt = {"content": item.get("prompt")}
                yield line | {"type": "user", "message": prompt, "origin": item.get("origin")}
                continue
        elif operation == "enqueue":
            queue.append(text_at(line, "content"))
        elif operation:
            text = text_at(line, "content") or "".join(queue[:1])
            queue = [] if operation == "popAll" else [each for each in queue if each != text]
            is_read = operation == "remove" and line.get("reason") in (None, "absorbed_mid_turn")
            if is_read and not re.fullmatch(r"/[\w:-]+\s*", text):
                taken.append(line | {"type": "interjection", "content": text})
        elif label_at(line, "type") == "assistant":
            yield from (each for each in taken if each["content"] not in attached)
            taken, attached = [], []
        yield line
    yield from (each for each in taken if each["content"] not in attached)


READER = TranscriptReader("Claude", _recognises, _follow)
