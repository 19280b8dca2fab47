"""The writes: what each adds to a thread, by Watercooler's rules for the ball."""

from collections.abc import Callable
from dataclasses import dataclass

from threadgraph.errors import InputError
from threadgraph.model import (
    citations,
    fold,
    ids,
    limits,
    mentions,
    records,
    secrets,
    times,
    topics,
)
from threadgraph.model.agents import Roster
from threadgraph.model.fold import ThreadState
from threadgraph.model.nodes import Entry, Link, Thread
from threadgraph.model.records import Line
from threadgraph.store import changes, reading
from threadgraph.sync import catch_up, chores, reconcile
from threadgraph.sync.reach import Reach
from threadgraph.sync.thread_plan import Compose, ThreadPlan
from threadgraph.threads import lookup
from threadgraph.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Draft:
    """An entry to be, and what it changes on its thread."""

    agent: str
    role: str
    entry_type: str
    title: str
    body: str
    status: str | None = None
    ball: str | None = None
    told: tuple[str, ...] = ("title", "body")
    """The texts that the caller gave, by which a repeat is known. Others follow from the thread."""


def init_thread(workspace: Workspace, topic: str, values: Line) -> Thread:
    """Does nothing to a thread that exists."""

    def compose(plan: ThreadPlan) -> None:
        if not plan.intake.state.exists:
            _change_state(plan, values)

    return lookup.thread(workspace, write(workspace, topic, compose))


def set_state(workspace: Workspace, topic: str, values: Line) -> Thread:
    def compose(plan: ThreadPlan) -> None:
        if not plan.intake.state.exists:
            raise lookup.unknown_topic(workspace, topic)
        _change_state(plan, values)

    return lookup.thread(workspace, write(workspace, topic, compose))


def append(
    workspace: Workspace,
    topic: str,
    draft_for: Callable[[ThreadState], Draft],
    *,
    entry_id: str | None,
    allow_secrets: bool,
    may_create: bool = True,
) -> Entry:
    """An id that the thread already has makes this a repeat, which returns the first entry."""
    draft = _checked(draft_for(fold.fold(topics.check_topic(topic), ())), allow_secrets)
    new_id = ids.new_id() if entry_id is None else _checked_id(workspace, topic, entry_id)
    repository = workspace.code_repository()
    code = (
        {"code_branch": repository.branch(), "code_commit": repository.commit()}
        if repository
        else {}
    )

    def compose(plan: ThreadPlan) -> None:
        nonlocal draft
        intake = plan.intake
        if new_id in intake.forgotten.entry_ids:
            raise InputError(f"The entry {new_id} was forgotten, so its id cannot be used again.")
        if earlier := intake.log.get(f"entry:{new_id}"):
            if entry_id and any(earlier.line[name] != getattr(draft, name) for name in draft.told):
                raise InputError(
                    f"The id {new_id} belongs to an entry with other text. Use a new id."
                )
            return
        if not may_create and not intake.state.exists:
            raise lookup.unknown_topic(workspace, topic)
        draft = draft_for(intake.state)
        _change_state(plan, state_values(status=draft.status, ball=draft.ball), agent=draft.agent)
        fields = {name: getattr(draft, name) for name in records.EDITABLE}
        fields |= citations.watercooler_refs(draft.body) | {k: v for k, v in code.items() if v}
        state, timestamp = intake.state, times.to_text(intake.next_instant)
        intake.add([records.make_entry(new_id, state.topic, state.next_index, timestamp, **fields)])
        if entry_id is None:
            plan.fresh_ids.add(f"entry:{new_id}")

    key = changes.entry_key(topics.topic_key(write(workspace, topic, compose)), new_id)
    if entry := reading.entries(workspace.graph, [key]).get(key):
        return entry
    # A server that failed over just now has lost it, and the mirror has it.
    catch_up.catch_up(workspace)
    return lookup.entry(workspace, new_id)


def handoff_draft(
    state: ThreadState, roster: Roster, *, to: str | None, agent: str, role: str, note: str
) -> Draft:
    target = roster.name(to) if to else roster.counterpart(state.ball)
    return Draft(
        agent=agent,
        role=role,
        entry_type="Note",
        title=f"Handoff to {target}",
        body=note or f"handoff to {target}",
        ball=target,
        told=tuple(name for name, given in (("title", to), ("body", note)) if given),
    )


def link(workspace: Workspace, source: str, relation: str, target: str, *, undo: bool) -> Link:
    relation = relation.strip().lower()
    if relation not in mentions.RELATIONS:
        raise InputError(f"The relation must be supersedes or references, not {relation[:80]!r}.")
    origin = lookup.entry(workspace, source)
    is_supersession = relation == mentions.SUPERSEDES
    other = (lookup.entry if is_supersession else lookup.entry_or_thread)(workspace, target)
    if other.id in (origin.id, f"thread:{origin.thread_topic}"):
        raise InputError("An entry cannot be linked to itself or to its own thread.")
    if is_supersession and not undo and lookup.is_superseded_by(workspace, origin, other.id):
        raise InputError(
            f"{target} already supersedes {source}, so the reverse would be a circle. "
            "`link --undo` takes a mistaken link back."
        )

    def compose(plan: ThreadPlan) -> None:
        fields = {"entry_id": origin.entry_id, "relation": relation, "target": other.id}
        if _is_a_change(plan.intake.state, fields, undo=undo):
            kind = records.UNLINK if undo else records.LINK
            plan.intake.add_event(ids.new_id(), kind, plan.intake.next_instant, **fields)

    write(workspace, origin.thread_topic, compose)
    return Link(type=relation.upper(), source=origin.id, target=other.id)


def state_values(*, allow_secrets: bool = True, **given: str | None) -> Line:
    values = {
        name: limits.check_label(name, value) for name, value in given.items() if value is not None
    }
    if not allow_secrets:
        secrets.refuse_secrets(**values)
    return values | ({"status": values["status"].upper()} if "status" in values else {})


def write(workspace: Workspace, topic: str, compose: Compose) -> str:
    """Returns the topic as the thread spells it."""
    topic = topics.check_topic(topic)
    catch_up.finish_unfinished(workspace)
    outcome = reconcile.reconcile(workspace, topic, Reach(workspace), compose=compose)
    for aside in outcome.set_aside:
        workspace.notify(str(aside))
    if outcome.left_chores:
        chores.run(workspace)
    return outcome.plan.intake.state.topic


def _is_a_change(state: ThreadState, link: Line, *, undo: bool) -> bool:
    """Linking what the text already says is one, as the link outlasts an edit."""
    entry = next((each for each in state.entries if each.entry_id == link["entry_id"]), None)
    if entry is None:
        return False
    wanted = link["relation"], mentions.node_target(link["target"])
    if wanted in mentions.unlinked(entry):
        return not undo
    if undo and all(p[:2] != wanted for p in mentions.pointers_of(entry, "")):
        raise InputError(
            f"There is no link that says {entry.entry_id} {wanted[0]} {link['target']}. "
            "`threadgraph related` shows an entry's links."
        )
    return undo or all(pointer[:2] != wanted for pointer in mentions.linked(entry))


def _change_state(plan: ThreadPlan, values: Line, **fields: str) -> None:
    intake = plan.intake
    if intake.state.exists:
        # This branch's files may lack an event that the graph has, so both must show the value.
        states = (intake.state, plan.local_state)
        values = {k: v for k, v in values.items() if any(state.values[k] != v for state in states)}
    else:
        values = {name: intake.state.values[name] for name in fold.STATE_FIELDS} | values
    if values:
        intake.add_event(ids.new_id(), records.STATE, intake.next_instant, set=values, **fields)


def _checked(draft: Draft, allow_secrets: bool) -> Draft:
    limits.check_short("title", draft.title)
    limits.check_body(draft.body)
    state_values(agent=draft.agent, role=draft.role, type=draft.entry_type)
    state_values(status=draft.status, ball=draft.ball, allow_secrets=allow_secrets)
    if not allow_secrets:
        secrets.refuse_secrets(title=draft.title, body=draft.body)
    return draft


def _checked_id(workspace: Workspace, topic: str, entry_id: str) -> str:
    ids.check_own("entry", entry_id)
    workspace.graph.head()
    taken = reading.find_entry_key(workspace.graph, entry_id)
    if taken and not taken.startswith(changes.entry_key(topics.topic_key(topic), "")):
        raise InputError(f"The id {entry_id} belongs to an entry in another thread. Use a new id.")
    return entry_id
