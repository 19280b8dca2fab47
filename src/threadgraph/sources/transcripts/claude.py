"""Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator

from threadgraph.sources.json_values import Json
from threadgraph.sources.reader import Preview
from threadgraph.sources.transcripts import words
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

# A sidechain is a subagent's, whose "user" is the main agent.
_NOT_SPOKEN = ("isMeta", "isCompactSummary", "isSidechain", "isApiErrorMessage")
_REFUSAL, _REASON = "The user doesn't want to proceed", "the user said:\n"


def _recognises(preview: Preview) -> bool:
    has_messages = preview.has_keys("sessionId|parentUuid", "message", "role")
    return has_messages or preview.has_keys("leafUuid|trackedFileBackups|isSidechain")


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    seen, prompts = {""}, dict[str, int]()
    for line in _with_queued_prompts(lines):
        # A compaction or a resumption can write a row again.
        if (uuid := line.text("uuid")) and uuid in seen:
            continue
        seen.add(uuid)
        message, instant = line.child("message"), line.instant("timestamp")
        is_human = line.child("origin").get("kind", "human") == "human"
        if any(map(line.get, _NOT_SPOKEN)) or not is_human or message.get("model") == "<synthetic>":
            continue
        texts, blocks = texts_in(message), message.children("content")
        if (kind := line.label("type")) in ("user", "assistant"):
            dialogue.session = line.text("sessionId") or dialogue.session
            dialogue.folder = dialogue.folder or line.text("cwd")
        if kind == "interjection":
            dialogue.interject(instant, line.text("content"))
        elif kind == "assistant":
            dialogue.agent(instant, "\n\n".join(texts))
            for call in (each for each in blocks if each.label("type") == "tool_use"):
                name, given = call.text("name"), call.child("input")
                given["workdir"] = line.get("cwd")
                dialogue.tool(instant, call.text("id"), name, given)
                dialogue.agent(instant, given.text("plan") if name == "ExitPlanMode" else "")
        elif kind == "user":
            _add_results(dialogue, instant, line.child("toolUseResult"), blocks)
            if not words.spoken(*texts):
                continue
            # After a rewind, the new prompt has the parent of the one that it replaces.
            if (parent := line.text("parentUuid")) and parent in seen:
                del dialogue.messages[prompts.setdefault(parent, len(dialogue.messages)) :]
            dialogue.person(instant, *texts)


def _add_results(dialogue: Dialogue, instant: int | None, result: Json, blocks: list[Json]) -> None:
    """The person speaks through a tool's result by answering a question or refusing a call."""
    if "questions" in result and "afkTimeoutMs" not in result:
        notes = result.child("annotations")
        pairs = [*result.child("answers").items()]
        pairs += [(asked, notes.child(asked).text("notes")) for asked in notes]
        dialogue.interject(instant, f"{words.replies(pairs)}\n\n{result.text('response')}")
    for block in (each for each in blocks if each.get("is_error")):
        dialogue.failed(block.text("tool_use_id"))
        if (text := "".join(texts_in(block))).startswith(_REFUSAL):
            dialogue.interject(instant, text.partition(_REASON)[2])


def _with_queued_prompts(lines: Iterable[Json]) -> Iterator[Json]:
    """What is typed while the agent works leaves a queue, and may also become an attachment."""
    queue, taken, attached = list[str](), list[Json](), list[str]()
    for line in lines:
        item, operation = line.child("attachment"), line.get("operation")
        if item.label("type") == "queued_command":
            attached += texts_in(item, "prompt")
            if item.get("commandMode", "prompt") == "prompt":
                prompt = {"content": item.get("prompt")}
                yield Json(line, type="user", message=prompt, origin=item.get("origin"))
                continue
        elif operation == "enqueue":
            queue.append(line.text("content"))
        elif operation:
            text = line.text("content") or "".join(queue[:1])
            queue = [] if operation == "popAll" else [each for each in queue if each != text]
            is_read = operation == "remove" and line.get("reason") in (None, "absorbed_mid_turn")
            if is_read and not re.fullmatch(r"/[\w:-]+\s*", text):
                taken.append(Json(line, type="interjection", content=text))
        elif line.label("type") == "assistant":
            yield from (each for each in taken if each["content"] not in attached)
            taken, attached = [], []
        yield line
    yield from (each for each in taken if each["content"] not in attached)


READER = TranscriptReader("Claude", _recognises, _follow)
