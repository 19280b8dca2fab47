"""A conversation's turns: the person's words, the agent's answer, and what it changed."""

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path

from threadgraph.domain import ids, limits, recall_format, sources
from threadgraph.domain.reports import Skipped
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, objects_in, text_at
from threadgraph.sources.reader import Batch

# What a client, a hook or Threadgraph wraps around or adds to the person's words.
ADDED_TAGS = (
    "system[-_]reminder|threadgraph[\\w-]*|hook_context|[\\w-]+-hook|environment_context|user_instructions"
    "|local-command-\\w+|command-(?:name|message|contents)|bash-(?:input|stdout|stderr)|task-notification"
    "|ide_\\w+|turn_aborted|user_shell_command|session_context|permissions|skill|subagent_notification"
)
_ADDED_TEXT = re.compile(
    rf"<({ADDED_TAGS})(?: [^<>]*)?>.*?</\1>|\A\s*<(?:{ADDED_TAGS})(?: [^<>]*)?>.*", re.DOTALL
)
_OUR_CONTEXT = re.compile(r"<threadgraph>.*?</threadgraph>", re.DOTALL)
_WRAPPER = re.compile(r"</?command-args>")
_PRIVATE_TAG = re.compile(r"<(/?)private(?:\s[^<>]*)?>", re.IGNORECASE)
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_EDITING_TOOL = re.compile(
    r"(?:multi|notebook)?edit(?:_file)?|write(?:_?file)?|(?:str_?|search_)?replace|delete(?:_file)?",
    re.I,
)


@dataclass
class _Turn:
    is_person: bool
    instant: int | None
    texts: list[str] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=dict)
    """By the id of the call that changed them."""


class Dialogue:
    def __init__(self, client: str) -> None:
        self._client, self._turns = client, list[_Turn]()
        self.session = self.folder = ""

    def person(self, text: str, instant: int | None) -> None:
        if words := spoken(text):
            self._turns.append(_Turn(True, instant, [words]))

    def agent(self, text: str, instant: int | None) -> None:
        if answer := answered(text):
            self._answer(instant).texts.append(answer)

    def tool(self, call_id: str, name: str, arguments: Json, instant: int | None) -> None:
        """Only the names of the files that it changes are kept."""
        if inside := [path for each in changed_by(name, arguments) if (path := self._inside(each))]:
            self._answer(instant).files.setdefault(call_id, []).extend(inside)

    def failed(self, call_id: str) -> None:
        if self._turns and call_id:
            self._turns[-1].files.pop(call_id, None)

    def add_to(self, batch: Batch, path: Path, person: str) -> Batch:
        if not (turns := [each for each in self._turns if each.texts or each.files]):
            batch.skipped.append(
                Skipped(path=str(path), reason="holds no words of a person or an agent")
            )
            return batch
        opening = "".join(turns[0].texts[:1])
        session = self.session or path.stem
        identity = self.session or ids.digest(session, opening)
        entries, seen, prompt = list[SourceEntry](), dict[str, int](), ""
        instant = turns[0].instant or json_values.saved_at(path)
        for turn in turns:
            instant, body = max(turn.instant or instant + 1, instant), "\n\n".join(turn.texts)
            turn.texts.clear()
            if turn.is_person:
                prompt = name_prompt(body, seen)
            entry = SourceEntry(
                entry_id=turn_id(identity, prompt, is_person=turn.is_person),
                instant=instant,
                agent=person if turn.is_person else self._client,
                role="user" if turn.is_person else "assistant",
                title="",
                body=body,
                files=list(dict.fromkeys(each for paths in turn.files.values() for each in paths)),
            )
            entries.append(entry)
        topic = topic_of(self._client, session, identity)
        thread = SourceThread(
            kind=sources.CONVERSATION, ref=session, topic=topic, title="", entries=entries
        )
        batch.sourced.append(thread)
        return batch

    def _answer(self, instant: int | None) -> _Turn:
        if not self._turns or self._turns[-1].is_person:
            self._turns.append(_Turn(False, instant))
        return self._turns[-1]

    def _inside(self, path: str) -> str:
        """From the project's folder. If the transcript names none, a full path stays as it is."""
        path, folder = (
            each.replace("\\", "/") for each in (limits.replace_unstorable(path), self.folder)
        )
        short = posixpath.normpath(path.removeprefix(folder.rstrip("/") + "/") if folder else path)
        is_outside = short.startswith("..") or (bool(folder) and short.startswith("/"))
        return "" if is_outside or not path else short


def spoken(text: str) -> str:
    """The person's own words in a prompt."""
    words = _WRAPPER.sub("", _ADDED_TEXT.sub("", without_private(text)))
    return recall_format.without_recalled(words).strip()


def answered(text: str) -> str:
    return recall_format.without_recalled(_OUR_CONTEXT.sub("", without_private(text))).strip()


def changed_by(tool: str, arguments: Json) -> list[str]:
    """The files that a tool's call changes, as it names them."""
    if _EDITING_TOOL.fullmatch(tool):
        return [path] if (path := named_file(arguments)) else []
    values = (each for v in arguments.values() for each in (v if isinstance(v, list) else [v]))
    patches = (each for each in values if isinstance(each, str) and "*** Begin Patch" in each)
    return [path.strip() for patch in patches for path in _PATCHED.findall(patch)]


def named_file(arguments: Json) -> str:
    keys = ("file_path", "notebook_path", "absolute_path", "path", "target_file")
    return text_at(arguments, *keys).strip()


def name_prompt(words: str, seen: dict[str, int]) -> str:
    """By its words, so that a turn keeps its id when an earlier one is rewound."""
    digest = ids.content_hash("", words)
    seen[digest] = seen.get(digest, 0) + 1
    return f"{digest} {seen[digest]}"


def turn_id(identity: str, prompt: str, *, is_person: bool) -> str:
    return f"chat-{ids.digest(identity, prompt, is_person)[:16]}"


def topic_of(client: str, session: str, identity: str) -> str:
    return sources.topic_for(f"{client.lower()}-{session[:8]}", identity)


def without_private(text: str) -> str:
    """Tags may be nested. After one that is never closed, all the rest is private."""
    kept, depth, at = [], 0, 0
    for tag in _PRIVATE_TAG.finditer(text):
        kept.append("" if depth else text[at : tag.start()])
        depth, at = max(depth + (-1 if tag[1] else 1), 0), tag.end()
    return "".join([*kept, "" if depth else text[at:]])


def blocks_of(content: object) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects_in(content)
