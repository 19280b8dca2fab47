"""What people add to the journal: episodes, lessons, aliases and retractions."""

from collections.abc import Sequence

from threadgraph.domain import journal, sources
from threadgraph.domain.records import Line, Record
from threadgraph.errors import InputError, NotFoundError
from threadgraph.facts import beliefs, consolidation, listing, loading
from threadgraph.facts.identity import name_of
from threadgraph.results.nodes import Entity, Fact, Remembered
from threadgraph.storage.falkordb import evidence_queries, journal_queries
from threadgraph.storage.sync import catch_up, conversations, fact_pages, reconcile
from threadgraph.storage.sync.store import Store
from threadgraph.text import secrets
from threadgraph.values import choices, ids, limits, times


def remember(
    store: Store,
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
    if kind not in choices.MEMORY_KINDS:
        raise InputError("The kind must be episodic or procedural. Facts come from `consolidate`.")
    if outcome and outcome not in choices.OUTCOMES:
        raise InputError(f"The outcome must be success or failure, not {outcome[:80]!r}.")
    if not limits.check_body(text, "text").strip():
        raise InputError("The text is blank. Say what to remember.")
    fields: Line = {
        "task": limits.check_short("task", task),
        "success": choices.OUTCOMES.get(outcome or ""),
        "tags": [limits.check_label("tag", tag) for tag in tags],
    }
    if not allow_secrets:
        secrets.refuse_secrets(text=text, task=task, tags=" ".join(tags))
    catch_up.before_write(store)
    if kind == journal.PROCEDURAL:
        return journal_queries.as_result(_lesson(store, text, fields))
    if record_id is not None:
        return journal_queries.as_result(_episode_once(store, record_id, text, fields))
    return journal_queries.as_result(_add(store, ids.new_id(), kind, text, fields))


def _lesson(store: Store, text: str, fields: Line) -> Record:
    """Add a lesson once. Its id comes from its text, and from how often that was forgotten."""
    lesson_id = journal.content_id(journal.PROCEDURAL, text)
    catch_up.catch_up(store)
    while journal_queries.is_forgotten(store.graph, lesson_id):
        lesson_id = journal.content_id(journal.PROCEDURAL, f"{lesson_id} again")
    if known := _known(store, lesson_id):
        if known.line["text"].split() != text.split():
            store.notify(f"{known.id} is this lesson in other capitals, and keeps its own.")
        if any(value not in ("", None, [], known.line.get(k)) for k, value in fields.items()):
            store.notify(f"{known.id} is this lesson, and keeps its task, outcome and tags.")
        return known
    return _add(store, lesson_id, journal.PROCEDURAL, text, fields)


def _episode_once(store: Store, record_id: str, text: str, fields: Line) -> Record:
    ids.check_own("record", record_id)
    catch_up.catch_up(store)
    # A retry can arrive while the first try is still being written.
    with store.locks.task("episodes with ids"):
        if journal_queries.is_forgotten(store.graph, record_id):
            raise InputError(f"The record {record_id} was forgotten. Use a new id.")
        known = _known(store, record_id, text)
        if known and known.line["text"] != text:
            raise InputError(
                f"The id {record_id} belongs to a record with other text. Use a new id."
            )
        return known or _add(store, record_id, journal.EPISODIC, text, fields)


def _known(store: Store, record_id: str, text: str | None = None) -> Record | None:
    """The record with this id. If only another branch has it, with this text, copy it here."""
    found = journal_queries.find_episode(store.graph, record_id)
    may_be_elsewhere = found and (found.is_unmerged or not store.has_own_graph)
    if found and may_be_elsewhere and text in (None, found.record.line["text"]):
        reconcile.add_to_journal(store, [found.record], are_known=True)
    return found.record if found else None


def _add(store: Store, record_id: str, kind: str, text: str, fields: Line) -> Record:
    record = journal.make_episode(record_id, kind, text, times.now(), **fields)
    reconcile.add_to_journal(store, [record], are_fresh=True)
    return record


def declare_alias(store: Store, alias: str, entity: str, *, undo: bool) -> Entity:
    names = [name_of(limits.check_label("name", name)) for name in (alias, entity)]
    if not all(name.key for name in names) or names[0].key == names[1].key:
        raise InputError(
            "Give two different names. Case, articles, backticks and plurals never matter."
        )
    secrets.refuse_secrets(alias=alias, entity=entity)
    overrides = loading.overrides(store.graph)
    are_one = overrides.entity(alias).key == overrides.entity(entity).key
    if are_one == undo:
        kind = journal.UNALIAS if undo else journal.ALIAS
        _add_override(store, kind, alias=names[0].label, entity=names[1].label)
        consolidation.prune(store)
    return listing.describe_entity(store.graph, entity)


def retract(store: Store, fact: Sequence[str], *, undo: bool) -> Fact:
    """Retract a fact, or with `undo` reinstate it. `fact` is its id or its words."""
    graph, typed = store.graph, limits.check_label("fact", " ".join(fact))
    overrides = loading.overrides(graph)
    as_id = f"fact:{typed.lower().removeprefix('fact:')}"
    named = [as_id] if ids.is_usable(as_id) else overrides.possible_ids(typed)
    if not (found := loading.beliefs_by_id(graph, named)):
        raise NotFoundError(f"There is no fact {typed[:120]!r}. `threadgraph facts` shows ids.")
    # Two extractors may cut one sentence into different triples, and its words mean them all.
    fact_ids = [belief.fact.id for belief in found]
    if any((belief.status == beliefs.RETRACTED) == undo for belief in found):
        # Digests, not words: a retraction must not keep the text of a source that is forgotten.
        said = evidence_queries.assertions(graph, fact_ids)
        kind = journal.REINSTATE if undo else journal.RETRACT
        is_private = all(each.local_kind == sources.CONVERSATION for each in said)
        claims = sorted({*fact_ids, *(each.stated for each in said)})
        _add_override(store, kind, is_private=is_private, claims=claims)
    return loading.beliefs_by_id(graph, fact_ids, quoted=True)[0].as_result()


def _add_override(store: Store, kind: str, *, is_private: bool = False, **fields: object) -> None:
    earlier = journal_queries.overrides(store.graph)
    instant = max([times.now(), *(event.instant + 1 for event in earlier)])
    event = journal.make_event(ids.new_id(), kind, instant, **fields)
    if is_private:
        conversations.add_retraction(store, event.written_at(times.now()))
    else:
        reconcile.add_to_journal(store, [event.written_at(times.now())])
        fact_pages.write(store)
