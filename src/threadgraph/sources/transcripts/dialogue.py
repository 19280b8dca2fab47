"""A conversation's turns: the person's words, the agent's answer, and what it changed."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry
from threadgraph.domain.turns import Transcript
from threadgraph.results.reports import Skipped
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json
from threadgraph.sources.reader import Batch, Context, Preview
from threadgraph.sources.transcripts import tools, words
from threadgraph.values import ids, limits


@dataclass
class Utterance:
    role: str
    instant: int | None
    texts: list[str] = field(default_factory=list)
    prompt: str = ""
    """The words that name a turn, if this message opens one."""
    files: dict[str, list[str]] = field(default_factory=dict)
    """The changed files, by the id of the call that changed them."""


@dataclass
class Dialogue:
    messages: list[Utterance] = field(default_factory=list)
    session: str = ""
    family: str = ""
    """The session that a fork descends from."""
    folder: str = ""
    is_compacted: bool = False

    def person(self, instant: int | None, *blocks: str) -> None:
        if text := words.spoken(*blocks):
            role = "assistant" if (plan := words.plan_in(text)) else "user"
            self.messages.append(Utterance(role, instant, [plan or text], text))

    def interject(self, instant: int | None, text: str) -> None:
        """Words from the middle of a turn go before its answer, which stays in one piece."""
        if text := words.spoken(text):
            at = len(self.messages) - 1 if self.is_answering() else len(self.messages)
            self.messages.insert(at, Utterance("user", instant, [text]))

    def agent(self, instant: int | None, text: str) -> None:
        if answer := words.answered(text):
            self._answer(instant).texts.append(answer)

    def tool(self, instant: int | None, call_id: str, name: str, arguments: Json) -> None:
        """Only the names of the files that it changes are kept."""
        if inside := list(filter(None, map(self._inside, tools.changed_by(name, arguments)))):
            self._answer(instant).files.setdefault(call_id, []).extend(inside)

    def failed(self, call_id: str) -> None:
        if self.messages and call_id:
            self.messages[-1].files.pop(call_id, None)

    def is_answering(self) -> bool:
        return any(each.role == "assistant" and not each.prompt for each in self.messages[-1:])

    def _answer(self, instant: int | None) -> Utterance:
        if not self.is_answering():
            self.messages.append(Utterance("assistant", instant))
        return self.messages[-1]

    def _inside(self, path: str) -> str:
        """A path from the project's folder, or a blank. With no folder, it stays as it is."""
        path, folder = limits.replace_unstorable(path), self.folder
        path, folder = path.replace("\\", "/"), folder.replace("\\", "/")
        short = posixpath.normpath(path.removeprefix(folder.rstrip("/") + "/") if folder else path)
        return "" if short.startswith("..") or (folder and short.startswith("/")) else short


class TranscriptReader(NamedTuple):
    client: str
    recognises: Callable[[Preview], bool]
    follow: Callable[[Dialogue, Iterable[Json]], None]

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue()
        is_one_object = Preview(path).opening.partition("\n")[0].strip() in ("{", "[")
        load = json_values.whole if is_one_object else json_values.by_line
        if path.parent.name != "subagents":
            self.follow(dialogue, load(path, batch.problems))
        if not (messages := [each for each in dialogue.messages if each.texts or each.files]):
            reason = "holds no words of a person or the main agent"
            batch.skipped.append(Skipped(path=str(path), reason=reason))
            return batch
        session = dialogue.session or path.stem
        identity = dialogue.session or ids.digest(session, "".join(messages[0].texts[:1]))
        topic, family = topic_of(self.client, session, identity), dialogue.family or session
        thread = Transcript(kind=sources.CONVERSATION, ref=session, topic=topic, title="")
        thread.family, seen, turn = family, dict[str, int](), ""
        instant = messages[0].instant or json_values.saved_at(path)
        for before, each in zip([None, *messages], messages, strict=False):
            instant, is_person = max(each.instant or instant + 1, instant), each.role == "user"
            turn = name_prompt(each.prompt, seen) if each.prompt else turn
            name = name_interjection(each) if is_person and not each.prompt else turn
            entry = SourceEntry(
                entry_id=turn_id(identity, name, is_person=is_person or bool(each.prompt)),
                instant=instant,
                agent=context.person if is_person else self.client,
                role=each.role,
                title="",
                body="\n\n".join(each.texts),
                files=list(dict.fromkeys(path for paths in each.files.values() for path in paths)),
            )
            # A prompt that was interrupted and sent again counts once.
            if not before or before.texts != each.texts or before.role != each.role:
                thread.entries.append(entry)
        batch.sourced.append(thread)
        return batch


def name_prompt(text: str, seen: dict[str, int]) -> str:
    """Names a turn by its words, so that it keeps its id when an earlier one is rewound."""
    digest = ids.content_hash("", text)
    seen[digest] = seen.get(digest, 0) + 1
    return f"{digest} {seen[digest]}"


def name_interjection(message: Utterance) -> str:
    return ids.digest(message.texts, message.instant)


def turn_id(identity: str, prompt: str, *, is_person: bool) -> str:
    return f"chat-{ids.digest(identity, prompt, is_person)[:16]}"


def topic_of(client: str, session: str, identity: str) -> str:
    return sources.topic_for(f"{client.lower()}-{session[:8]}", identity)


def blocks_in(message: Json, key: str = "content") -> list[Json]:
    """A message's content, which its client wrote as one text or as a list of blocks."""
    return [Json(text=text)] if isinstance(text := message.get(key), str) else message.children(key)


def texts_in(message: Json, key: str = "content") -> list[str]:
    """The texts of a message's blocks. Thoughts are left out."""
    return [b.text("text") for b in blocks_in(message, key) if "text" in b and not b.get("thought")]
