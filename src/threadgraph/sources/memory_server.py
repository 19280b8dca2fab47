"""The MCP memory server's file: a thread for each entity, and a fact for each relation."""

from dataclasses import replace
from pathlib import Path

from threadgraph.decision_rules import mentions
from threadgraph.domain import sources
from threadgraph.domain.claims import Claim
from threadgraph.domain.sources import Reference, SourceEntry, SourceThread
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json
from threadgraph.sources.reader import Batch, Context, Preview
from threadgraph.storage.mirror.quarantine import damage
from threadgraph.values import ids

TYPE = "Type: "
"""This starts the first entry of an entity."""
_AGENT = "Memory server"


def recognises(preview: Preview) -> bool:
    is_entity = preview.has_keys("entityType", "observations")
    return is_entity or preview.has_keys("relationType", "from", "to")


def read(path: Path, context: Context) -> Batch:
    batch, saved_at = Batch(), json_values.saved_at(path)
    items = list[Json]()
    for each in json_values.whole(path, batch.problems):
        items += each.children("entities") + each.children("relations") or [each]
    for count, item in enumerate(items, 1):
        instant = item.instant("createdAt", "timestamp", "_savedAt") or saved_at
        if name := item.text("name"):
            entries, claims = _described(name, item, instant), {}
        elif all(words := [item.text(key) for key in ("from", "relationType", "to")]):
            entry, claim = _related(*words, instant=instant)
            name, entries, claims = words[0], [entry], {entry.body: claim}
        else:
            batch.problems.append(damage(str(path), 1, f"item {count} is no entity or relation"))
            continue
        topic = sources.topic_for(name, sources.MEMORY, name)
        thread = SourceThread(kind=sources.MEMORY, ref=path.name, topic=topic, title=name)
        batch.sourced.append(replace(thread, entries=entries, claims=claims))
    for thread in batch.sourced:
        # What a damaged line held has not been removed.
        thread.file, thread.as_of, thread.is_whole = path, saved_at, not batch.problems
    return batch


def _entry(name: str, body: str, instant: int) -> SourceEntry:
    entry_id = f"mem-{ids.digest(name, body)[:16]}"
    return SourceEntry(entry_id=entry_id, instant=instant, agent=_AGENT, title=name, body=body)


def _described(name: str, item: Json, instant: int) -> list[SourceEntry]:
    """An entity's type and observations. Some forks of the server give each of those a time."""
    entries, listed = [], item.get("observations")
    for each in listed if isinstance(listed, list) else ():
        observed = Json(each) if isinstance(each, dict) else Json(text=each)
        if text := observed.text("text", "content"):
            entries.append(_entry(name, text, observed.instant("timestamp") or instant))
    earliest = min([instant, *(each.instant for each in entries)])
    first = _entry(name, TYPE + item.text("entityType"), earliest)
    first.entry_id = _id_of(name)
    return [first, *entries]


def _related(subject: str, relation: str, other: str, *, instant: int) -> tuple[SourceEntry, Claim]:
    predicate = " ".join(relation.replace("_", " ").replace("-", " ").split())
    entry = _entry(subject, f"{subject} {predicate} {other}", instant)
    entry.links.append(Reference(mentions.REFERENCES, f"entry:{_id_of(other)}", predicate))
    return entry, Claim(subject, predicate, other, entry.body)


def _id_of(name: str) -> str:
    return f"mem-{ids.digest(name)[:16]}"
