"""Finding a thread or an entry by what a person typed, and reading it."""

import difflib
from collections.abc import Callable

from threadgraph.errors import NotFoundError
from threadgraph.model import fold, limits, topics
from threadgraph.model.nodes import Entry, Thread, ThreadList, ThreadPage, Version
from threadgraph.store import ledger, reading
from threadgraph.workspace import Workspace


def thread(workspace: Workspace, topic: str, *, sought: str = "thread") -> Thread:
    name = topics.check_topic(limits.check_text("topic", topic).removeprefix("thread:"))
    if found := reading.threads(workspace.graph, [topics.topic_key(name)]):
        return found[0]
    raise unknown_topic(workspace, name, sought)


def entry(workspace: Workspace, entry_id: str) -> Entry:
    key = reading.find_entry_key(workspace.graph, entry_id)
    if key and (found := reading.entries(workspace.graph, [key])):
        return found[key]
    raise NotFoundError(
        f"There is no entry {entry_id[:80]!r}. `threadgraph search` and `read` show entry ids."
    )


def entry_or_thread(workspace: Workspace, name: str) -> Entry | Thread:
    is_entry = name.startswith("entry:") or reading.find_entry_key(workspace.graph, name)
    if is_entry and not name.startswith("thread:"):
        return entry(workspace, name)
    return thread(workspace, name, sought="entry or thread")


def unknown_topic(workspace: Workspace, topic: str, sought: str = "thread") -> NotFoundError:
    known = {each.casefold(): each for each in workspace.graph.value("threads/topics")}
    known = {
        key: found.topic for key, found in workspace.layout.scan().threads.items() if found.data
    } | known
    advice = did_you_mean(topics.topic_key(topic), known) or "`threadgraph list` shows the threads."
    return NotFoundError(f"There is no {sought} {topic!r}. {advice}")


def did_you_mean(typed: str, spellings: dict[str, str]) -> str:
    near = difflib.get_close_matches(typed, spellings, n=3)
    near += sorted(key for key in spellings if typed in key and key not in near)
    return f"Did you mean {', '.join(spellings[key] for key in near[:3])}?" if near else ""


def list_threads(
    workspace: Workspace, keep: Callable[[Thread], bool], limit: int | None
) -> ThreadList:
    most = limits.check_limit(limit)
    return ThreadList(threads=list(filter(keep, reading.threads(workspace.graph)))[:most])


def read(
    workspace: Workspace, topic: str, *, offset: int, limit: int | None, code_branch: str | None
) -> ThreadPage:
    start = limits.check_count("offset", offset, least=0)
    end = None if limit is None else start + limits.check_count("limit", limit)
    branch = None if code_branch in (None, "*") else limits.check_short("branch", code_branch or "")
    found = thread(workspace, topic)
    keys = workspace.graph.value(
        "threads/entry_keys", key=topics.topic_key(found.topic), branch=branch
    )
    entries = reading.entries(workspace.graph, keys[start:end])
    return ThreadPage(thread=found, entries=list(entries.values()))


def with_history(workspace: Workspace, found: Entry) -> Entry:
    key = topics.topic_key(found.thread_topic)
    state = fold.fold(found.thread_topic, ledger.load(workspace.graph, [key])[key].log.values())
    history = [
        Version(timestamp=record.line["timestamp"], title=line["title"], body=line["body"])
        for each in state.entries
        if each.entry_id == found.entry_id
        for record, line in each.versions()
    ]
    return found.model_copy(update={"history": history})


def is_superseded_by(workspace: Workspace, older: Entry, node_id: str) -> bool:
    """Directly, or through other entries."""
    met: set[str] = set()
    waiting = list(older.superseded_by)
    while waiting:
        if (entry_id := waiting.pop()) not in met:
            met.add(entry_id)
            waiting += entry(workspace, entry_id).superseded_by
    return node_id.removeprefix("entry:") in met
