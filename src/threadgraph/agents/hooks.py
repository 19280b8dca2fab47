"""Answering one event of a client: keep what it tells, then give the context that is due."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from threadgraph.agents import briefing, capture, events, quoting, relevance, sessions, warnings
from threadgraph.agents.events import Event, Kind
from threadgraph.agents.quoting import Section
from threadgraph.agents.sessions import Session
from threadgraph.code import file_decisions
from threadgraph.domain.agents import Roster
from threadgraph.results import recall_format
from threadgraph.results.answers import Recall, RecallItem
from threadgraph.storage.falkordb.graph import Head
from threadgraph.storage.sync.store import Store
from threadgraph.text import secrets
from threadgraph.values import limits

PROMPT_BUDGET, FILE_BUDGET = 1000, 600
_FOR_QUOTING = 250
# Codex takes about 2,500 tokens, and Claude Code 10,000 characters.
_CAP = 2300
_DOUBLED_WITHIN_SECONDS = 1.0
_DECISION_LENGTH = 400
_MOST_UNCHECKED = 50
_ON_THE_PROMPT = "Records that may bear on the prompt:"


@dataclass(frozen=True, kw_only=True)
class Hook:
    store: Store
    roster: Roster
    captures: bool
    root: Path
    """The project's top folder."""
    catch_up: Callable[[], Head]
    recall: Callable[[Head, str, str], list[RecallItem]]
    """This recalls what bears on a question, and leaves out one topic."""

    def answer(self, event: Event, send: Callable[[str], None]) -> Recall:
        """An item counts as given only once `send` has returned."""
        store, new = self.store, Session(event.agent, event.session)
        path = sessions.path_of(store, event.agent, event.session)
        if not path.exists():
            new.prompts = capture.prompts_kept(store, new)
        with sessions.editing(store, path, new) as session:
            self._note(session, event)
        if event.kind is Kind.ANSWER:
            capture.save(store, path)
        try:
            return self._give_context(event, session, send)
        finally:
            # A turn may never end, so its prompt is saved as soon as the client has its reply.
            if event.kind is not Kind.TOOL:
                capture.save(store, path)

    def _give_context(self, event: Event, session: Session, send: Callable[[str], None]) -> Recall:
        store, new = self.store, Session(event.agent, event.session)
        path = sessions.path_of(store, event.agent, event.session)
        if not event.takes_context:
            send(events.reply(event, ""))
            return quoting.within(0, [])
        sections, budget = self._in_the_flow(self.catch_up(), event, session)
        checked = list(session.unchecked)
        alarms = warnings.about_edits(store, checked)
        name = self.roster.name(event.agent)
        # A briefing that came too late for its own event goes with the next.
        is_due = not event.subagent and (event.kind is Kind.START or not session.is_briefed)
        own = capture.topic_of(session)
        brief = briefing.gather(store, [name], own_topic=own) if is_due else None
        with sessions.editing(store, path, new) as session:
            ending = briefing.HOW_TO_RECORD if is_due and not session.is_briefed else ""
            if brief and (ending or event.kind is Kind.START):
                sections, budget = (
                    [*sections, *brief.sections],
                    min(budget + limits.BRIEF_TOKENS, _CAP),
                )
            prefix = f"{event.subagent}/"
            shown = {each.removeprefix(prefix) for each in session.shown if each.startswith(prefix)}
            # A commit that was shown as background is shown again once an edit goes against it.
            if new_alarms := [e for e in alarms.items if prefix + e.id not in session.warned]:
                sections = [Section(alarms.heading, new_alarms), *sections]
                budget, shown = min(budget + FILE_BUDGET, _CAP), shown - {e.id for e in new_alarms}
            context = quoting.within(budget, sections, shown=shown, ending=ending)
            send(events.reply(event, context.text))
            session.shown += [prefix + item.id for item in context.items]
            session.warned += [prefix + e.id for e in new_alarms if e in context.items]
            session.unchecked = [each for each in session.unchecked if each not in checked]
            session.is_briefed |= is_due
            session.question = session.question if event.subagent else ""
        for left in sessions.left_unsaved(store) if is_due else ():
            capture.save(store, left)
        if brief:
            briefing.note_visit(store, name, brief.visit)
        return context

    def _note(self, session: Session, event: Event) -> None:
        # The same event comes twice when two settings files have the hook.
        if event.forgets and time.time() - session.last_reset > _DOUBLED_WITHIN_SECONDS:
            session.is_briefed, session.last_reset = False, time.time()
            session.shown, session.warned = [], []
        edited = relevance.changed_files(event, self.root)
        session.unchecked = [*dict.fromkeys([*session.unchecked, *edited])][-_MOST_UNCHECKED:]
        if event.kind is Kind.PROMPT and not event.takes_context and self.captures:
            session.question = secrets.masked(relevance.question_in(event.prompt))
        elif event.kind is Kind.ANSWER:
            session.question = ""
        if self.captures:
            session.files = [*dict.fromkeys([*session.files, *edited])]
            capture.note(session, event, self.store, self.root, self.roster.tag)

    def _in_the_flow(self, head: Head, event: Event, session: Session) -> tuple[list[Section], int]:
        """The sections that a prompt or a file calls for, and their budget."""
        sections, budget = list[Section](), 0
        owed = "" if event.subagent else session.question
        if question := relevance.question_in(event.prompt) or owed:
            found = self.recall(head, question, capture.topic_of(session))
            items = [*map(quoting.with_standing, found)]
            headings = recall_format.HEADINGS | {"entry": _ON_THE_PROMPT}
            sections += [
                Section(headings[kind], [item for item in items if item.kind == kind])
                for kind in reversed(headings)
            ]
            budget += PROMPT_BUDGET + _FOR_QUOTING
        if event.kind is Kind.TOOL:
            paths = relevance.touched_files(event, self.root)
            decided = file_decisions.decisions(
                self.store.graph, self.store.code_repository(), paths
            )
            items = [quoting.of_entry(e, _DECISION_LENGTH, [f"about {p}"]) for e, p in decided]
            about_it = Section("Standing decisions about this file:", items)
            sections = [about_it, warnings.about_files(self.store, paths), *sections]
            budget += FILE_BUDGET
        return sections, budget
