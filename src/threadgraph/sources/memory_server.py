"""The MCP memory server's file: a thread for each entity, and a fact for each relation."""

from dataclasses import replace
from pathlib import Path

from threadgraph.domain import ids, mentions, sources
from threadgraph.domain.claims import Claim
from threadgraph.domain.mentions import Reference
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, objects_in, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.storage.mirror.quarantine import damage

TYPE = "Type: "
"""Starts the first entry of an entity."""
_AGENT = "Memory server"


class MemoryServerFile:
    def recognises(self, candidate: Candidate) -> bool:
        is_entity = candidate.has_keys("entityType", "observations")
        return is_entity or candidate.has_keys("relationType", "from", "to")

    def read(self, path: Path, context: Context) -> Batch:
        batch, saved_at = Batch(), json_values.saved_at(path)
        items = [
            item
            for each in json_values.whole(path, batch.problems)
            for item in objects_in(each.get("entities")) + objects_in(each.get("relations"))
            or [each]
        ]
        for count, item in enumerate(items, 1):
            instant = instant_at(item, "createdAt", "timestamp", "_savedAt") or saved_at
            if name := text_at(item, "name"):
                entries, claims = _described(name, item, instant), {}
            elif all(words := [text_at(item, key) for key in ("from", "relationType", "to")]):
                entry, claim = _related(*words, instant=instant)
                name, entries, claims = words[0], [entry], {entry.body: claim}
            else:
                batch.problems.append(
                    damage(str(path), 1, f"item {count} is no entity or relation")
                )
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
    """Some forks of the server give each observation a time."""
    listed = item.get("observations")
    said = (
        [e if isinstance(e, dict) else {"text": e} for e in listed]
        if isinstance(listed, list)
        else []
    )
    entries = [
        _entry(name, text, instant_at(each, "timestamp") or instant)
        for each in said
        if (text := text_at(each, "text", "content"))
    ]
    first = _entry(
        name, TYPE + text_at(item, "entityType"), min([instant, *(e.instant for e in entries)])
    )
    first.entry_id = _id_of(name)
    return [first, *entries]


def _related(subject: str, relation: str, other: str, *, instant: int) -> tuple[SourceEntry, Claim]:
    predicate = " ".join(relation.replace("_", " ").replace("-", " ").split())
    entry = _entry(subject, f"{subject} {predicate} {other}", instant)
    entry.links.append(Reference(mentions.REFERENCES, f"entry:{_id_of(other)}", predicate))
    return entry, Claim(subject, predicate, other, entry.body)


def _id_of(name: str) -> str:
    return f"mem-{ids.digest(name)[:16]}"
