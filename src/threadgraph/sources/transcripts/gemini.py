"""Gemini CLI's sessions: lines of JSON, or in older versions one object."""

import re
from collections.abc import Iterable
from itertools import takewhile, zip_longest

from threadgraph.sources.json_values import Json, parsed
from threadgraph.sources.reader import Preview
from threadgraph.sources.transcripts import words
from threadgraph.sources.transcripts.dialogue import Dialogue, TranscriptReader, texts_in

_ANSWER = re.compile(r'"type":\s*"gemini"', re.I)
# The client writes this as the agent's reply to a summary.
_THANKS = "Got it. Thanks for the additional context!"
_SUMMARY = re.compile(r"<state_snapshot>.*</state_snapshot>\W*\Z", re.DOTALL)


def _recognises(preview: Preview) -> bool:
    has_answer = preview.has_keys("content") and _ANSWER.search(preview.opening)
    return bool(has_answer) or preview.has_keys("sessionId", "projectHash")


def _follow(dialogue: Dialogue, lines: Iterable[Json]) -> None:
    messages: dict[str, Json] = {}
    for line in lines:
        if line.get("kind") == "subagent":
            return
        dialogue.session = line.text("sessionId") or dialogue.session
        if rewound := messages.get(line.text("$rewindTo")):
            first = rewound.get("copy_of", rewound["id"])
            messages = {key: messages[key] for key in takewhile(first.__ne__, messages)}
        listed = (line.child("$set") or line).children("messages")
        # A message is written again, under its id, as its tool calls finish.
        for each in listed or ([line] if "type" in line else []):
            key = each.text("id") or str(len(messages))
            said = each.label("type"), "".join(texts_in(each))
            messages[key] = Json({**messages.get(key, {}), **each}, id=key, said=said)
        if listed and "$set" in line:
            _mark_copies(messages, messages.keys() - {each.text("id") for each in listed})
        elif isinstance(removed := line.child("$patch").get("removeIds"), list):
            _mark_copies(messages, set(map(str, removed)))
    kept, was_summary = [each for each in messages.values() if "copy_of" not in each], False
    for message, following in zip_longest(kept, [each["said"][1] for each in kept[1:]]):
        (kind, text), instant = message["said"], message.instant("timestamp")
        is_summary = kind == "user" and (following == _THANKS or bool(_SUMMARY.search(text)))
        dialogue.is_compacted |= is_summary
        is_a_nudge = text == "Please continue." and "displayContent" in message
        if kind == "user" and not is_summary and not is_a_nudge:
            dialogue.person(instant, text)
        elif kind == "gemini" and not was_summary:
            dialogue.agent(instant, text)
            for call in message.children("toolCalls"):
                _add_call(dialogue, instant, call)
        was_summary = is_summary


def _mark_copies(messages: dict[str, Json], removed: set[str]) -> None:
    """A compression removes the history, and writes its last messages again under new ids."""
    present = [each for each in messages.values() if each["said"][1] and "removed" not in each]
    originals = [m for m in present if m["id"] in removed and m["said"][0] in ("user", "gemini")]
    for each in originals:
        each["removed"] = True
    remaining = [each for each in present if each["id"] not in removed]
    for message, original in zip(reversed(remaining), reversed(originals), strict=False):
        if message["said"] != original["said"]:
            return
        message["copy_of"] = original.get("copy_of", original["id"])


def _add_call(dialogue: Dialogue, instant: int | None, call: Json) -> None:
    if call.get("status") not in ("error", "cancelled"):
        dialogue.tool(instant, "", call.text("name"), call.child("args"))
    questions = call.child("args").children("questions")
    for part in call.children("result") if questions else ():
        output = part.child("functionResponse").child("response").text("output")
        answers = parsed(output).child("answers")
        pairs = ((each.get("question"), answers.get(str(n))) for n, each in enumerate(questions))
        dialogue.interject(instant, words.replies(pairs))


READER = TranscriptReader("Gemini", _recognises, _follow)
