"""The MCP memory server's file: a thread for each entity, and a fact for each relation."""

from pathlib import Path

from threadgraph.domain import ids, journal, mentions, secrets, sources
from threadgraph.domain.claims import Claim
from threadgraph.domain.mentions import Reference
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.sources import json_values
from threadgraph.sources.json_values import Json, instant_at, objects_in, text_at
from threadgraph.sources.reader import Batch, Candidate, Context
from threadgraph.storage.mirror.quarantine import damage

_EXTRACTOR = "import"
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
                entries = _described(name, item, instant)
            elif all(words := [text_at(item, key) for key in ("from", "relationType", "to")]):
                name, entries = words[0], [_related(*words, instant=instant, batch=batch)]
            else:
                batch.problems.append(
                    damage(str(path), 1, f"item {count} is no entity or relation")
                )
                continue
            topic = sources.topic_for(name, sources.MEMORY, name)
            batch.sourced.append(
                SourceThread(
                    kind=sources.MEMORY, ref=path.name, topic=topic, title=name, entries=entries
                )
            )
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
        name, f"Type: {text_at(item, 'entityType')}", min([instant, *(e.instant for e in entries)])
    )
    first.entry_id = _id_of(name)
    return [first, *entries]


def _related(subject: str, relation: str, other: str, *, instant: int, batch: Batch) -> SourceEntry:
    predicate = " ".join(relation.replace("_", " ").replace("-", " ").split())
    entry = _entry(subject, f"{subject} {predicate} {other}", instant)
    entry.links.append(Reference(mentions.REFERENCES, f"entry:{_id_of(other)}", predicate))
    if secrets.masked(entry.body) == entry.body:
        claim, source = Claim(subject, predicate, other, entry.body), f"entry:{entry.entry_id}"
        batch.journal += journal.make_evidence(source, entry.digest, instant, _EXTRACTOR, [claim])
    return entry


def _id_of(name: str) -> str:
    return f"mem-{ids.digest(name)[:16]}"
