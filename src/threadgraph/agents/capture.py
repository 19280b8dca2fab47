"""Keeping each turn as a private conversation, with the ids that importing its transcript gives."""

import contextlib
import time
from dataclasses import asdict
from pathlib import Path

from threadgraph.agents import sessions
from threadgraph.agents.events import Event, Kind
from threadgraph.agents.sessions import Session
from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.errors import GitError, InputError, MirrorError
from threadgraph.git import diff, index
from threadgraph.git.repository import Repository
from threadgraph.sources import json_values, sanitising
from threadgraph.sources.transcripts import claude, codex, dialogue, gemini, tools, words
from threadgraph.sources.transcripts.dialogue import Dialogue, Utterance
from threadgraph.storage.mirror import private
from threadgraph.storage.sync import conversations
from threadgraph.storage.sync.store import Store
from threadgraph.text import secrets
from threadgraph.values import ids, times, topics

_READERS = {"claude": claude.READER, "codex": codex.READER, "gemini": gemini.READER}
_CLOCK_SLACK_SECONDS = 10
_MOST_WRITTEN = 100
"""More files than this are a build's output or a sweep, and say nothing about the turn."""


def note(session: Session, event: Event, store: Store, root: Path, tag: str) -> None:
    """Add what an event tells of the turn. `tag` names the person if git does not."""
    code = store.code_repository()
    if tools.command_in(event.arguments):
        session.shell_ended = time.time()
    if event.subagent or event.kind is Kind.TOOL:
        return
    person = (code and code.user_name()) or tag
    for each in _interjections(session, event):
        _add(session, dialogue.name_interjection(each), each.texts[0], person, code, is_person=True)
        session.unsaved[-1]["instant"] = each.instant
    text = words.spoken(event.prompt)
    is_repeat = session.prompt.startswith(ids.content_hash("", text))
    # Gemini CLI gives the prompt again with the answer.
    is_repeat &= event.kind is Kind.ANSWER or not session.last_answer
    if text and not is_repeat and not words.plan_in(text):
        session.prompt, session.last_answer = dialogue.name_prompt(text, session.prompts), ""
        _add(session, session.prompt, text, person, code, is_person=True)
    if code and 0 < session.turn_began < session.shell_ended:
        written = _written_between(code, store.layout.root, session.turn_began, session.shell_ended)
        session.files = list(dict.fromkeys([*session.files, *written]))
    session.turn_began = time.time()
    if event.kind is Kind.ANSWER:
        answer = words.answered(event.answer)
        digest = ids.content_hash("", answer)
        if (answer or session.files) and digest != session.last_answer:
            is_first = session.prompt and not session.last_answer
            name = session.prompt if is_first else f"{session.prompt} {digest}"
            _add(session, name, answer, session.agent, code, is_person=False)
            session.last_answer, session.files = digest, []


def _interjections(session: Session, event: Event) -> list[Utterance]:
    """No event brings an answer to a question, or why a call was refused. The transcript does."""
    if not event.transcript or event.client not in _READERS:
        return []
    path, start, added = Path(event.transcript), session.transcript_size, Dialogue()
    with contextlib.suppress(OSError, ValueError, InputError):
        session.transcript_size = path.stat().st_size if path.exists() else 0
        if start is not None:
            _READERS[event.client].follow(added, json_values.by_line(path, [], start))
    if added.is_compacted:  # Gemini CLI does not say when it compresses by itself.
        session.is_briefed, session.shown = False, []
    # What is older was copied from the conversation that this one is a fork of.
    since = (session.turn_began - _CLOCK_SLACK_SECONDS) * times.SECOND
    said = (
        e for e in added.messages if e.role == "user" and not e.prompt and (e.instant or 0) > since
    )
    return [each for each in said if ids.content_hash("", each.texts[0]) not in session.prompts]


def _written_between(code: Repository, store: Path, start: float, end: float) -> list[str]:
    """A command's words do not show what a script or a formatter writes, but the work tree does."""
    names, written = list[str](), []
    with contextlib.suppress(GitError):  # The turn is kept even if git fails.
        names = [*(each.path for each in diff.uncommitted(code)), *index.untracked(code)]
    for name in names:
        with contextlib.suppress(OSError):
            path = code.root / name
            is_recent = start <= path.stat().st_mtime <= end
            if is_recent and path.is_file() and store not in path.parents:
                written.append(name)
    return written if len(written) <= _MOST_WRITTEN else []


def _add(
    session: Session, name: str, text: str, agent: str, code: Repository | None, *, is_person: bool
) -> None:
    entry = SourceEntry(
        entry_id=dialogue.turn_id(session.ref, name, is_person=is_person),
        instant=times.now(),
        agent=agent,
        role="user" if is_person else "assistant",
        title="",
        body=secrets.masked(text),
        files=[] if is_person else session.files,
        fields={"code_branch": branch} if (branch := code and code.branch()) else {},
    )
    session.unsaved.append(asdict(entry))


def topic_of(session: Session) -> str:
    return dialogue.topic_of(session.agent, session.ref, session.ref)


def prompts_kept(store: Store, session: Session) -> dict[str, int]:
    """Counts the prompts of a resumed conversation, as a second "yes" needs an id of its own."""
    seen, key = dict[str, int](), topics.topic_key(topic_of(session))
    with contextlib.suppress(MirrorError):
        for entry in private.read(private.path_of(store.layout, key)).entries.values():
            if entry.role == "user":
                dialogue.name_prompt(entry.body, seen)
    return seen


def save(store: Store, path: Path) -> None:
    """The session is not locked meanwhile, as a long read of the history can hold this up."""
    with sessions.editing(store, path) as session:
        entries = [SourceEntry(**each) for each in session.unsaved]
    if not entries:
        return
    saved = {each.entry_id for each in entries}
    thread = SourceThread(
        kind=sources.CONVERSATION,
        ref=session.ref,
        topic=topic_of(session),
        title=None,
        entries=entries,
    )
    sanitising.make_safe(thread)
    conversations.keep(store, thread)
    with sessions.editing(store, path) as session:
        session.unsaved = [each for each in session.unsaved if each["entry_id"] not in saved]
