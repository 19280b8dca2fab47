"""`brief`: what someone who starts work in this checkout should know."""

import contextlib
import json
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from threadgraph.agents import quoting
from threadgraph.agents.quoting import Section
from threadgraph.code import file_decisions
from threadgraph.code.branches import Branches
from threadgraph.code.checkout import Checkout
from threadgraph.decision_rules import standing
from threadgraph.errors import MirrorError
from threadgraph.results.answers import RecallItem
from threadgraph.results.nodes import Entry, Thread
from threadgraph.storage.falkordb import agent_queries, journal_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files
from threadgraph.storage.sync.store import Store
from threadgraph.text import extracts
from threadgraph.threads import lookup
from threadgraph.values import ids, times, topics

HOW_TO_RECORD = (
    "A decision is recorded with Threadgraph's `say` tool: entry_type Decision, with the reason "
    "and the files' paths in the body, and `supersedes` if it replaces another. In a shell: "
    "`threadgraph say TOPIC --type Decision --title ... --body ...`. `recall` and `why` find more."
)
_MOST = 5
_WATCHED = 200
_LONG, _SHORT = 320, 160
_COMMON_NAMES = {"index", "main", "init", "test", "tests", "utils", "readme", "config", "setup"}


class Briefing(NamedTuple):
    sections: list[Section]
    visit: dict[str, int]
    """How many entries the newest threads have, by a digest of their topics."""


def gather(store: Store, names: Sequence[str], *, own_topic: str = "") -> Briefing:
    """`names` are the reader's. `own_topic` is the conversation that is being briefed."""
    graph, code = store.graph, store.code_repository()
    checkout = Checkout.of(code)
    changed = Branches(checkout).changed_files(store.layout.root) if checkout else []
    inbox = lookup.inbox(graph, names, None).threads
    newest = thread_queries.newest_threads(graph, kinds=thread_queries.OWN, limit=_WATCHED)
    visit = {ids.digest(each.topic)[:12]: each.entry_count for each in newest}
    before = _last_visit(store, names[0])
    grown = [
        each
        for each, (key, count) in zip(newest, visit.items(), strict=True)
        if before is not None and count > before.get(key, 0)
    ]
    decided = file_decisions.decisions(graph, code, changed)
    sections = [
        Section(f"Waiting for {names[0]}{_of(inbox)}:", _endings(graph, inbox)),
        Section(
            f"Decisions about the files that this branch changes{_of(decided)}:",
            [quoting.of_entry(e, _LONG, [f"about {path}"]) for e, path in decided[:_MOST]],
        ),
        Section("Lessons about those files:", _lessons(graph, changed)),
        Section(f"New since the last visit{_of(grown)}:", _endings(graph, grown)),
        Section(
            "Where the last conversation on this branch stopped:",
            _last_turn(graph, code.branch() if code else None, own_topic),
        ),
        # Otherwise they would be paid for again in every conversation.
        Section("The latest decisions:", _latest_decisions(graph) if before is None else []),
    ]
    return Briefing(sections, visit)


def note_visit(store: Store, name: str, visit: dict[str, int]) -> None:
    if store.layout.state.is_dir():
        with contextlib.suppress(MirrorError):
            files.write(_visit_file(store, name), json.dumps(visit).encode())


def _last_visit(store: Store, name: str) -> dict[str, int] | None:
    try:
        return dict(json.loads(files.read_if_present(_visit_file(store, name)) or b""))
    except (ValueError, TypeError):
        return None


def _visit_file(store: Store, name: str) -> str:
    return f"{store.layout.state}/visits/{ids.digest(store.layout.tenant, name.casefold())[:16]}"


def _of(found: Sequence[object]) -> str:
    return f" ({len(found):,} in all)" if len(found) > _MOST else ""


def _endings(graph: Graph, threads: Sequence[Thread]) -> list[RecallItem]:
    """Quotes the last entry of each thread."""
    found = []
    for thread in threads[:_MOST]:
        marks = [f"thread is {thread.status}"]
        if last := _last_entries(graph, thread, 1):
            found.append(quoting.of_entry(last[0], _SHORT, marks))
        else:
            text, date = extracts.shorten(thread.title, _SHORT), thread.last_updated[:10]
            found.append(RecallItem(id=thread.id, kind="thread", text=text, date=date, marks=marks))
    return found


def _last_entries(graph: Graph, thread: Thread, count: int) -> list[Entry]:
    key = topics.topic_key(thread.topic)
    return list(thread_queries.entries(graph, agent_queries.last_keys(graph, key, count)).values())


def _last_turn(graph: Graph, branch: str | None, own_topic: str) -> list[RecallItem]:
    keys = agent_queries.last_turn(graph, branch)
    turn = thread_queries.entries(graph, keys).values()
    return [quoting.of_entry(each, _LONG) for each in turn if each.thread_topic != own_topic]


def _latest_decisions(graph: Graph) -> list[RecallItem]:
    entries = thread_queries.entries(graph, agent_queries.latest_decisions(graph, 4 * _MOST))
    holding = [each for each in entries.values() if each.standing in standing.IN_FORCE]
    return [quoting.of_entry(each, _SHORT) for each in holding[:_MOST]]


def _lessons(graph: Graph, changed: Sequence[str]) -> list[RecallItem]:
    """The lessons that name one of these files, with or without its ending."""
    names = {posixpath.basename(path).casefold() for path in changed}
    stems = {name.partition(".")[0].strip("_") for name in names}
    names |= {stem for stem in stems - _COMMON_NAMES if len(stem) > 3}
    found = []
    for row in journal_queries.lessons(graph, None) if names else ():
        lesson = journal_queries.as_result(row.record)
        said = " ".join([lesson.text, lesson.task, *lesson.tags]).casefold()
        if names.intersection(re.findall(r"[\w-]+(?:\.\w+)*", said)):
            text, date = extracts.shorten(lesson.text, _LONG), times.in_utc(lesson.timestamp)[:10]
            found.append(RecallItem(id=lesson.id, kind="lesson", text=text, date=date))
    return sorted(found, key=lambda item: item.date, reverse=True)[:_MOST]
