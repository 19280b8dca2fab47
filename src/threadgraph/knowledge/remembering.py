"""What people add to the journal: episodes, lessons, aliases and retractions."""

from collections.abc import Sequence

from threadgraph.errors import InputError, NotFoundError
from threadgraph.knowledge import consolidation, facts
from threadgraph.mirror import locks
from threadgraph.model import beliefs, ids, journal, limits, secrets, times
from threadgraph.model.nodes import Entity, Fact, Remembered
from threadgraph.model.records import Line, Record
from threadgraph.store import knowledge
from threadgraph.sync import catch_up, journal_sync
from threadgraph.sync.fact_identity import Rulings, name_of
from threadgraph.workspace import Workspace

_OUTCOMES = {"success": True, "failure": False}


def remember(
    workspace: Workspace,
    text: str,
    *,
    kind: str,
    task: str,
    outcome: str | None,
    tags: Sequence[str],
    record_id: str | None,
    allow_secrets: bool,
) -> Remembered:
    kind = limits.check_label("kind", kind).lower()
    outcome = None if outcome is None else limits.check_short("outcome", outcome).lower()
    if kind not in (journal.EPISODIC, journal.PROCEDURAL):
        raise InputError("The kind must be episodic or procedural. Facts come from `consolidate`.")
    if outcome and outcome not in _OUTCOMES:
        raise InputError(f"The outcome must be success or failure, not {outcome[:80]!r}.")
    if not limits.check_body(text, "text").strip():
        raise InputError("The text is blank. Say what to remember.")
    fields: Line = {
        "task": limits.check_short("task", task),
        "success": _OUTCOMES.get(outcome or ""),
    }
    fields["tags"] = [limits.check_label("tag", tag) for tag in tags]
    if not allow_secrets:
        secrets.refuse_secrets(text=text, task=task, tags=" ".join(tags))
    catch_up.finish_unfinished(workspace)
    if kind == journal.PROCEDURAL:
        return as_result(_lesson(workspace, text, fields))
    if record_id is not None:
        return as_result(_episode_once(workspace, record_id, text, fields))
    return as_result(_add(workspace, ids.new_id(), kind, text, fields))


def _lesson(workspace: Workspace, text: str, fields: Line) -> Record:
    """Its id comes from its text, unless that id has a tombstone."""
    lesson_id = journal.content_id(journal.PROCEDURAL, text)
    if known := knowledge.find_record(workspace.graph, lesson_id):
        if any(value not in ("", None, [], known.line.get(k)) for k, value in fields.items()):
            workspace.notify(f"{known.id} is this lesson, and keeps its task, outcome and tags.")
        return known
    free_id = ids.new_id() if _is_forgotten(workspace, lesson_id) else lesson_id
    return _add(workspace, free_id, journal.PROCEDURAL, text, fields)


def _episode_once(workspace: Workspace, record_id: str, text: str, fields: Line) -> Record:
    ids.check_own("record", record_id)
    catch_up.catch_up(workspace)
    # A retry can arrive while the first try is still being written.
    with locks.tenant_task(workspace.layout, "episodes with ids"):
        if _is_forgotten(workspace, record_id):
            raise InputError(f"The record {record_id} was forgotten. Use a new id.")
        known = knowledge.find_record(workspace.graph, record_id)
        if known and known.line["text"] != text:
            raise InputError(
                f"The id {record_id} belongs to a record with other text. Use a new id."
            )
        return known or _add(workspace, record_id, journal.EPISODIC, text, fields)


def _is_forgotten(workspace: Workspace, record_id: str) -> bool:
    return bool(workspace.graph.value("knowledge/is_forgotten", id=f"record:{record_id}"))


def _add(workspace: Workspace, record_id: str, kind: str, text: str, fields: Line) -> Record:
    record = journal.make_record(record_id, kind, text, times.now(), **fields)
    journal_sync.add(workspace, [record], are_fresh=True)
    return record


def as_result(record: Record) -> Remembered:
    line, tags = record.line, record.line.get("tags")
    return Remembered(
        id=record.id,
        kind=line["kind"],
        text=line["text"],
        task=str(line.get("task") or ""),
        success=line["success"] if isinstance(line.get("success"), bool) else None,
        tags=[str(tag) for tag in tags] if isinstance(tags, list) else [],
        timestamp=line["timestamp"],
    )


def declare_alias(workspace: Workspace, alias: str, entity: str, *, undo: bool) -> Entity:
    names = [name_of(limits.check_label("name", name)) for name in (alias, entity)]
    if not all(name.key for name in names) or names[0].key == names[1].key:
        raise InputError("Give two different names. Case, articles and backticks never matter.")
    secrets.refuse_secrets(alias=alias, entity=entity)
    if _are_one(workspace, alias, entity) == undo:
        kind = journal.UNALIAS if undo else journal.ALIAS
        _rule(workspace, kind, alias=names[0].label, entity=names[1].label)
        consolidation.prune(workspace)
    return facts.describe_entity(workspace.graph, entity)


def retract(workspace: Workspace, fact: Sequence[str], *, undo: bool) -> Fact:
    """`fact` is an id, or the fact's words."""
    graph, typed = workspace.graph, limits.check_label("fact", " ".join(fact))
    rulings = Rulings(knowledge.rulings(graph))
    as_id = f"fact:{typed.lower().removeprefix('fact:')}"
    named = [as_id] if ids.is_usable(as_id) else rulings.readings(typed)
    if not (found := knowledge.beliefs_by_id(graph, named)):
        raise NotFoundError(f"There is no fact {typed[:120]!r}. `threadgraph facts` shows ids.")
    # Two extractors may cut one sentence into different triples, and its words mean them all.
    fact_ids = [belief.fact.id for belief in found]
    if any((belief.status == beliefs.RETRACTED) == undo for belief in found):
        # Digests, not words: a retraction must not keep the text of a source that is forgotten.
        stated = {row[-1] for row in graph.value("knowledge/assertions", ids=fact_ids)}
        kind = journal.REINSTATE if undo else journal.RETRACT
        _rule(workspace, kind, claims=sorted({*fact_ids, *stated}))
    return knowledge.beliefs_by_id(graph, fact_ids, quoted=True)[0].as_result()


def _are_one(workspace: Workspace, alias: str, entity: str) -> bool:
    rulings = Rulings(knowledge.rulings(workspace.graph))
    return rulings.entity(alias).key == rulings.entity(entity).key


def _rule(workspace: Workspace, kind: str, **fields: object) -> None:
    instant = max([times.now(), *(note.instant + 1 for note in knowledge.rulings(workspace.graph))])
    journal_sync.add(workspace, [journal.make_note(ids.new_id(), kind, instant, **fields)])
    journal_sync.project_facts(workspace)
