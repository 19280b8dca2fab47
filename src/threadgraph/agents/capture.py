"""Keeping each turn as a private conversation, with the ids that importing its transcript gives."""

import contextlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from threadgraph.agents import sessions
from threadgraph.agents.events import Event, Kind
from threadgraph.agents.sessions import Session
from threadgraph.domain import ids, secrets, sources, times, topics
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.errors import MirrorError
from threadgraph.git.repository import Repository
from threadgraph.sources import copying
from threadgraph.sources.transcripts import dialogue
from threadgraph.storage.mirror import private
from threadgraph.storage.sync import conversations
from threadgraph.storage.sync.store import Store


def note(
    session: Session, event: Event, changed: Sequence[str], code: Repository | None, tag: str
) -> None:
    """Add what an event tells of the turn. `tag` names the person if git does not."""
    session.files = list(dict.fromkeys([*session.files, *changed]))
    if event.subagent:
        return
    words = dialogue.spoken(event.prompt)
    is_repeat = session.prompt.startswith(ids.content_hash("", words))
    # Gemini CLI gives the prompt again with the answer.
    if words and not (is_repeat and (event.kind is Kind.ANSWER or not session.last_answer)):
        session.prompt, session.last_answer = dialogue.name_prompt(words, session.prompts), ""
        person = (code and code.user_name()) or tag
        _add(session, session.prompt, words, person, code, is_person=True)
    if event.kind is Kind.ANSWER:
        answer = dialogue.answered(event.answer)
        digest = ids.content_hash("", answer)
        if (answer or session.files) and digest != session.last_answer:
            is_first = session.prompt and not session.last_answer
            name = session.prompt if is_first else f"{session.prompt} {digest}"
            _add(session, name, answer, session.agent, code, is_person=False)
            session.last_answer, session.files = digest, []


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
    """Of an old or imported conversation that is resumed. A second "yes" needs an id of its own."""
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
    copying.make_safe(thread)
    conversations.keep(store, thread)
    with sessions.editing(store, path) as session:
        session.unsaved = [each for each in session.unsaved if each["entry_id"] not in saved]
