"""`forget`: the one way that text leaves the store."""

from collections.abc import Iterable

from threadgraph.engine import embedded
from threadgraph.errors import InputError
from threadgraph.model import ids, journal, records, times, tombstones
from threadgraph.model.nodes import Entry, Thread
from threadgraph.model.records import Line, Record
from threadgraph.model.reports import ForgetReport
from threadgraph.store import knowledge, reading
from threadgraph.sync import journal_sync, whole_store
from threadgraph.sync.thread_plan import ThreadPlan
from threadgraph.threads import lookup, writing
from threadgraph.workspace import Workspace


def describe(workspace: Workspace, target: str) -> str:
    """What forgetting would remove, to ask a person about."""
    if record := _remembered(workspace, target):
        return f"the {record.line['kind']} record {record.line['text'][:60]!r}"
    found = _target(workspace, target)
    if isinstance(found, Entry):
        return f"the entry {found.title[:60]!r} in {found.thread_topic}"
    return f"the thread {found.topic} and all its entries ({found.entry_count})"


def forget(workspace: Workspace, target: str) -> ForgetReport:
    if record := _remembered(workspace, target):
        fields = _recognition([record], ids.new_id())
        stone = journal.make_note(
            ids.new_id(), records.FORGET, times.now(), source=record.id, **fields
        )
        journal_sync.add(workspace, [stone])
        forgotten = [record.id]
    else:
        forgotten = _forget_in_thread(workspace, target)
    # The text may also be in another thread's edges, in the facts, or in monolithic files.
    for aside in whole_store.synchronise(workspace).set_aside:
        workspace.notify(str(aside))
    if workspace.settings.url and (old := workspace.layout.state / embedded.DATA_FOLDER).exists():
        workspace.notify(
            f"{old} holds data from before the move to a server, perhaps with this text. "
            "To clear it, run `threadgraph sync` once with THREADGRAPH_URL unset."
        )
    return ForgetReport(forgotten=forgotten)


def _forget_in_thread(workspace: Workspace, target: str) -> list[str]:
    found = _target(workspace, target)
    forgotten: dict[str, None] = {found.id: None}

    def compose(plan: ThreadPlan) -> None:
        intake, salt = plan.intake, ids.new_id()
        state, instant = intake.state, intake.next_instant
        doomed = [
            e for e in state.entries if not isinstance(found, Entry) or e.record.id == found.id
        ]
        subjects: list[tuple[Line, list[Record]]] = [
            ({"entry_id": entry.entry_id}, [entry.record, *entry.events]) for entry in doomed
        ]
        if not isinstance(found, Entry) and state.exists:
            subjects.append(({}, state.events))
        intake.bury(
            records.make_event(
                ids.new_id(),
                records.FORGET,
                state.topic,
                instant,
                **subject,
                **_recognition(held, salt),
            )
            for subject, held in subjects
        )
        forgotten.update(dict.fromkeys(entry.record.id for entry in doomed))

    writing.write(
        workspace, found.thread_topic if isinstance(found, Entry) else found.topic, compose
    )
    return list(forgotten)


def _target(workspace: Workspace, target: str) -> Entry | Thread:
    if len(keys := reading.find_entry_keys(workspace.graph, target)) > 1:
        raise InputError(f"Several threads have that id. Give one of {', '.join(keys)}.")
    return lookup.entry_or_thread(workspace, target)


def _recognition(doomed: Iterable[Record], salt: str) -> Line:
    texts = (text for record in doomed for text in tombstones.prose_of(record.line))
    return {"salt": salt, "hashes": tombstones.hashes_of(salt, texts)}


def _remembered(workspace: Workspace, target: str) -> Record | None:
    bare = target.strip().removeprefix("record:")
    return knowledge.find_record(workspace.graph, bare) if ids.is_usable(bare) else None
