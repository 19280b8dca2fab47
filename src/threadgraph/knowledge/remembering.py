"""What people add to the journal: episodes, lessons, aliases and retractions."""

import hashlib
from collections.abc import Sequence

from threadgraph.errors import InputError, NotFoundError
from threadgraph.model import ids, journal, limits, secrets, times
from threadgraph.model.claims import Claim
from threadgraph.model.nodes import Entity, Fact, Remembered
from threadgraph.model.records import Line, Record
from threadgraph.store import knowledge
from threadgraph.sync import catch_up, journal_sync
from threadgraph.sync.fact_identity import Rulings, name_of
from threadgraph.workspace import Workspace

_OUTCOMES = {"success": True, "failure": False}


def content_id(kind: str, text: str) -> str:
    """riptide's id for a lesson or a fact, so that the same one is stored once."""
    digest = hashlib.sha1(text.strip().lower().encode(errors="replace"), usedforsecurity=False)
    return f"{kind}-{digest.hexdigest()[:12]}"


def remember(
    workspace: Workspace,
    text: str,
    *,
    kind: str,
    task: str,
    outcome: str | None,
    tags: Sequence[str],
    allow_secrets: bool,
) -> Remembered:
    kind, outcome = kind.lower(), outcome.lower() if outcome else None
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
    record_id = ids.new_id()
    if kind == journal.PROCEDURAL:
        if known := _same_lesson(workspace, text):
            return as_result(known)
        if not workspace.graph.value(
            "knowledge/is_forgotten", id=f"record:{content_id(kind, text)}"
        ):
            record_id = content_id(kind, text)
    record = journal.make_record(record_id, kind, text, times.now(), **fields)
    journal_sync.add(workspace, [record])
    return as_result(record)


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


def declare_alias(workspace: Workspace, alias: str, entity: str) -> Entity:
    names = [name_of(limits.check_label("name", name)) for name in (alias, entity)]
    if not all(name.key for name in names) or names[0].key == names[1].key:
        raise InputError("Give two different names. Case, articles and backticks never matter.")
    _rule(workspace, journal.ALIAS, alias=names[0].label, entity=names[1].label)
    rulings = Rulings(knowledge.rulings(workspace.graph))
    main = rulings.entity(entity)
    facts = knowledge.beliefs_about(workspace.graph, main.index_key)
    return Entity(
        id=main.node_id, name=main.label, facts=len(facts), aliases=rulings.aliases_of(main.key)
    )


def retract(workspace: Workspace, fact: Sequence[str], *, undo: bool) -> Fact:
    """`fact` is an id, or a subject, a predicate and an object."""
    graph, fact_id = workspace.graph, _fact_id(workspace, fact)
    stated = {row[7] for row in graph.value("knowledge/assertions", ids=[fact_id])}
    if not stated:
        raise NotFoundError(
            f"There is no fact {' '.join(fact)[:120]!r}. `threadgraph facts` shows ids."
        )
    # Digests, not words: a retraction must not keep the text of a source that is later forgotten.
    _rule(
        workspace, journal.REINSTATE if undo else journal.RETRACT, claims=sorted({fact_id, *stated})
    )
    return knowledge.beliefs_by_id(graph, [fact_id])[0].as_result()


def _fact_id(workspace: Workspace, fact: Sequence[str]) -> str:
    words = [limits.check_label("fact", part) for part in fact]
    if len(words) == 1:
        return f"fact:{words[0].lower().removeprefix('fact:')}"
    if len(words) != 3:
        raise InputError("Name a fact by its id, or by its subject, predicate and object.")
    found = Rulings(knowledge.rulings(workspace.graph)).identify(Claim._make([*words, ""]))
    return found.fact_id if found else "fact:none"


def _rule(workspace: Workspace, kind: str, **fields: object) -> None:
    instant = max([times.now(), *(note.instant + 1 for note in knowledge.rulings(workspace.graph))])
    journal_sync.add(workspace, [journal.make_note(ids.new_id(), kind, instant, **fields)])
    for aside in journal_sync.project_facts(workspace):
        workspace.notify(str(aside))


def _same_lesson(workspace: Workspace, text: str) -> Record | None:
    node_id = f"record:{content_id(journal.PROCEDURAL, text)}"
    return next(
        iter(knowledge.parse_lines(workspace.graph.value("knowledge/records", ids=[node_id]))), None
    )
