"""What the hooks have done lately, from their log."""

from pathlib import Path

from threadgraph.agents import setup
from threadgraph.agents.clients import CLIENTS
from threadgraph.launcher import hook_log
from threadgraph.results.reports import HookFailure, Hooks, HookUse
from threadgraph.values import times

_WEEK = 7 * times.DAY
_MOST_FAILURES = 3


def summary(state: Path, root: Path, *, captures: bool) -> Hooks:
    uses, failures = dict[str, HookUse](), list[HookFailure]()
    for seconds, client, event, tokens, problem in hook_log.rows(state):
        when = times.to_text(instant := min(seconds * times.SECOND, times.now()))
        is_recent = instant > times.now() - _WEEK
        if problem and is_recent:
            where = f"{client} {event}: " if event else ""
            failures.append(HookFailure(timestamp=when, problem=where + problem))
        if client:
            new = HookUse(client=client, last_ran=when, last_event=event, calls=0, tokens=0)
            use = uses.setdefault(client, new)
            use.last_ran, use.last_event = when, event
            if is_recent:
                use.calls, use.tokens = use.calls + 1, use.tokens + tokens
    return Hooks(
        set_up=[key for key in CLIENTS if setup.is_set_up(root, key)],
        captures=captures,
        uses=list(uses.values()),
        failures=len(failures),
        last_failures=failures[-_MOST_FAILURES:],
    )
