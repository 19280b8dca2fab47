"""The command that shows how things stand."""

from collections.abc import Callable, Iterator

from threadgraph.api.memory import Memory
from threadgraph.cli.command import plain_command
from threadgraph.cli.output import counted, one_line
from threadgraph.cli.screen import Screen, ago
from threadgraph.cli.sources import described
from threadgraph.results.reports import Hooks, Status, Unshared
from threadgraph.values import times

_MOST_THREADS = 5


def _on_screen(screen: Screen, found: Status) -> None:
    for name, values in _rows(found, ago).items():
        screen.prose(name, "bold")
        for value in values:
            screen.prose(value, indent=2)


def _lines(found: Status) -> Iterator[str]:
    for name, values in _rows(found, times.to_the_minute).items():
        for place, value in enumerate(values):
            yield f"{'' if place else name:<12}{one_line(value)}"


def _rows(found: Status, when: Callable[[str], str]) -> dict[str, list[str]]:
    size = f"{counted(found.threads, 'thread')}, {counted(found.entries, 'entry')}"
    waiting = [f"{each.topic}: {each.title}" for each in found.inbox[:_MOST_THREADS]]
    backlog = {
        f"the diffs of {counted(found.unread_diffs, 'commit')} to read": found.unread_diffs,
        f"{counted(found.backlog, 'entry')} to summarise or embed": found.backlog,
    }
    return {
        "Store": [f"{found.store} (format {found.format}): {size}"],
        "Sources": [
            ", ".join(map(described, found.sources)) or "none. `threadgraph init` reads them"
        ],
        "Inbox": [f"{counted(len(found.inbox), 'thread')} for {found.agent}", *waiting],
        "Reviews": [
            f"{counted(found.reviews, 'pair')} on the same subject. `threadgraph review` lists them"
            if found.reviews
            else "none open"
        ],
        "Unshared": [_unshared(found.unshared)],
        "Background": [", ".join([found.background, *filter(backlog.get, backlog)])],
        "Hooks": list(_hooks(found.hooks, when)),
    }


def _unshared(found: Unshared | None) -> str:
    if found is None:
        return "everything: the store is in no git repository"
    counts = {"not committed": found.uncommitted, "not pushed": found.unpushed}
    return ", ".join(f"{counted(n, 'record')} {how}" for how, n in counts.items() if n) or "nothing"


def _hooks(hooks: Hooks, when: Callable[[str], str]) -> Iterator[str]:
    if not (hooks.set_up or hooks.uses or hooks.failures):
        yield "not set up. `threadgraph init --agent NAME` does that"
    for use in hooks.uses:
        week = f"{counted(use.calls, 'call')} added {counted(use.tokens, 'token')} in 7 days"
        last = f"{when(use.last_ran)} ({use.last_event})"
        yield f"{use.client}: last ran {last}; {week}"
    if idle := [name for name in hooks.set_up if all(use.client != name for use in hooks.uses)]:
        yield f"{', '.join(idle)}: set up, and never ran here"
    if not hooks.captures:
        yield "conversations are not kept: THREADGRAPH_CAPTURE is off"
    if hooks.failures:
        yield f"{counted(hooks.failures, 'failure')} in 7 days. The latest:"
    for each in hooks.last_failures:
        yield f"{when(each.timestamp)} {each.problem}"


plain_command(Memory.status, _lines, on_screen=_on_screen)
