"""A conversation's turns: the person's words, the agent's answer, and what it changed."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from threadgraph.domain import ids, limits, sources
from threadgraph.domain.reports import Skipped
from threadgraph.domain.sources import SourceEntry
from threadgraph.domain.turns import Transcript
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, objects_in
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.sources.transcripts import tools, words


@dataclass
class Message:
    role: str
    instant: int | None
    texts: list[str] = field(default_factory=list)
    prompt: str = ""
    """The words that name a turn, if this message opens one."""
    files: dict[str, list[str]] = field(default_factory=dict)
    """By the id of the call that changed them."""


@dataclass
class Dialogue:
    messages: list[Message] = field(default_factory=list)
    session: str = ""
    family: str = ""
    """The session that a fork descends from."""
    folder: str = ""
    is_compacted: bool = False

    def person(self, instant: int | None, *blocks: str) -> None:
        if text := words.spoken(*blocks):
            plan = words.plan_in(text)
            self.messages.append(
                Message("assistant" if plan else "user", instant, [plan or text], text)
            )

    def interject(self, instant: int | None, text: str) -> None:
        """Words from the middle of a turn go before its answer, which stays in one piece."""
        if text := words.spoken(text):
            at = len(self.messages) - 1 if self.is_answering() else len(self.messages)
            self.messages.insert(at, Message("user", instant, [text]))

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

    def _answer(self, instant: int | None) -> Message:
        if not self.is_answering():
            self.messages.append(Message("assistant", instant))
        return self.messages[-1]

    def _inside(self, path: str) -> str:
        """From the project's folder. If the transcript names none, a full path stays as it is."""
        path, folder = (
            limits.replace_unstorable(p).replace("\\", "/") for p in (path, self.folder)
        )
        short = posixpath.normpath(path.removeprefix(folder.rstrip("/") + "/") if folder else path)
        return "" if short.startswith("..") or (folder and short.startswith("/")) else short


class TranscriptReader(NamedTuple):
    client: str
    recognises: Callable[[Candidate], bool]
    follow: Callable[[Dialogue, Iterable[Json]], None]

    def read(self, path: Path, context: Context) -> Batch:
        batch, dialogue = Batch(), Dialogue()
        is_one_object = Candidate(path).opening.partition("\n")[0].strip() in ("{", "[")
        load = json_values.whole if is_one_object else json_values.by_line
        if path.parent.name != "subagents":
            self.follow(dialogue, load(path, batch.problems))
        if not (messages := [each for each in dialogue.messages if each.texts or each.files]):
            batch.skipped.append(
                Skipped(path=str(path), reason="holds no words of a person or the main agent")
            )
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
    """By its words, so that a turn keeps its id when an earlier one is rewound."""
    digest = ids.content_hash("", text)
    seen[digest] = seen.get(digest, 0) + 1
    return f"{digest} {seen[digest]}"


def name_interjection(message: Message) -> str:
    return ids.digest(message.texts, message.instant)


def turn_id(identity: str, prompt: str, *, is_person: bool) -> str:
    return f"chat-{ids.digest(identity, prompt, is_person)[:16]}"


def topic_of(client: str, session: str, identity: str) -> str:
    return sources.topic_for(f"{client.lower()}-{session[:8]}", identity)


def texts_in(content: object) -> list[str]:
    """A message's content is a text or a list of blocks. Thoughts are left out."""
    blocks = [{"text": content}] if isinstance(content, str) else objects_in(content)
    return [json_values.text_at(b, "text") for b in blocks if "text" in b and not b.get("thought")]
