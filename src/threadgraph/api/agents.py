"""The verbs for coding agents."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from threadgraph.api import settings
from threadgraph.api.verbs import verb
from threadgraph.api.write import WriteVerbs
from threadgraph.daemon import control
from threadgraph.errors import ThreadgraphError
from threadgraph.launcher import hook_log
from threadgraph.results.answers import Recall, RecallItem
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb.graph import Head
from threadgraph.values import limits


class AgentVerbs(WriteVerbs):
    @verb("read", "", "--agent Claude --budget 800", tool=True)
    def brief(self, *, budget: int = limits.BRIEF_TOKENS, agent: str | None = None) -> Recall:
        """Give what someone who starts work on this branch should know, ready for a prompt.

        Args:
            budget: The most tokens to use.
            agent: Whose inbox and last visit. By default, yours.
        """
        from threadgraph.agents import briefing, quoting

        limits.check_count("budget", budget)
        roster = self._roster(agent, None, allow_secrets=False)
        names = [roster.name(agent)] if agent else roster.own_names()
        self._catch_up()
        sections, visit = briefing.gather(self._store, names)
        found = quoting.within(budget, sections, ending=briefing.HOW_TO_RECORD)
        briefing.note_visit(self._store, names[0], visit)
        return found

    @verb("local", "chat-3fa85f6457e1c0de caching --type Decision --title 'Cache by query'")
    def share(
        self, entry_id: str, topic: str, *, title: str | None = None, entry_type: str = "Note"
    ) -> Entry:
        """Copy one turn of a private conversation into a thread, and so into git.

        Args:
            entry_id: The id of its prompt or its answer.
            topic: The thread's name.
            title: By default, the start of the prompt.
            entry_type: Usually Note, Plan or Decision.
        """
        from threadgraph.agents import sharing

        self._catch_up()
        turn = sharing.turn_of(self._graph, entry_id, topic)
        return self.append_entry(
            topic,
            title=turn.title if title is None else title,
            body=turn.body,
            agent=turn.agent,
            role="implementer",
            entry_type=entry_type,
            entry_id=turn.entry_id,
        )

    def hook(
        self,
        event: Mapping[str, Any],
        *,
        client: str,
        send: Callable[[str], None] | None = None,
    ) -> Recall:
        """Take one event of a coding agent, and return the context to give it, if any.

        Where there is no store, it does nothing.

        Args:
            event: As the client sent it.
            client: claude, codex, cursor or gemini.
            send: Gets the reply in the client's format. If it raises, the context is given again.
        """
        from threadgraph.agents import events, quoting
        from threadgraph.agents.hooks import Hook

        found, parsed = quoting.within(0, []), events.parse(client, event)
        if parsed.kind is events.Kind.OTHER or not self._store.layout.is_a_store():
            return found
        state, problem = self._store.layout.state, ""
        control.prepare_state_folder(state)
        hook = Hook(
            store=self._store,
            roster=settings.roster(self._workspace.settings),
            captures=self._workspace.settings.captures,
            root=self._workspace.project_root(),
            catch_up=self._catch_up,
            recall=self._recall_outside,
        )
        try:
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                found = hook.answer(parsed, send or (lambda _: None))
            if parsed.kind is not events.Kind.TOOL:
                # The client has its reply, and the next event is spared this work.
                self._changed(self._catch_up())
            return found
        except Exception as error:
            # Another error's message could quote an entry.
            is_ours = isinstance(error, ThreadgraphError | OSError)
            problem = str(error) if is_ours else f"{type(error).__name__}. This is a bug."
            raise
        finally:
            hook_log.add(str(state), parsed.client, parsed.name, found.tokens, problem)

    def _recall_outside(self, head: Head, prompt: str, topic: str) -> list[RecallItem]:
        from threadgraph.agents.hooks import PROMPT_BUDGET
        from threadgraph.search.prompt_recall import for_prompt

        searcher, code = self._workspace.searcher, self._store.code_repository()
        return for_prompt(
            self._graph, searcher, code, head, prompt, budget=PROMPT_BUDGET, outside_topic=topic
        )
