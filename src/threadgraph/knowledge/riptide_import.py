"""Reading riptide's memory.json and knowledge.json as journal lines."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from threadgraph.knowledge.remembering import content_id
from threadgraph.mirror import json_array
from threadgraph.mirror.asides import Aside, damage
from threadgraph.model import ids, journal, lines, records, times
from threadgraph.model.claims import Claim
from threadgraph.model.records import Line, Record
from threadgraph.model.union import Log
from threadgraph.sync.derive_facts import IMPORTED

# riptide's rules read "The API does not use Redis" as (The API does not, uses, Redis).
_SWALLOWED_NEGATION = re.compile(r"(?:\bnot|n['’]t|\bnever|\bno longer)$", re.IGNORECASE)
_OWN_KEYS = ("type", "ts", "task", "success", "tags")


def read(paths: Sequence[Path], found: list[Aside]) -> list[Record]:
    memories: list[Line] = []
    triples: list[Claim] = []
    for path in paths:
        try:
            items = json_array.read(path)
        except json_array.DamagedError as error:
            found.append(damage(str(path), error.line, error.reason))
            continue
        for number, item in enumerate(items, 1):
            parts = [item.get(name) for name in Claim._fields[:3]]
            if isinstance(item.get("text"), str):
                memories.append(item)
            elif all(isinstance(part, str) for part in parts):
                subject, predicate, obj = map(str, parts)
                triples.append(Claim(subject, predicate, obj, f"{subject} {predicate} {obj}"))
            else:
                found.append(
                    damage(str(path), 1, f"item {number} is neither a record nor a triple")
                )
    made = {record.id: record for record in map(_record, memories)}
    for triple in triples:
        record_id = content_id(journal.SEMANTIC, triple.quote)
        source = made.pop(f"record:{record_id}", None) or journal.make_record(
            record_id, journal.SEMANTIC, triple.quote, 0
        )
        if not _SWALLOWED_NEGATION.search(triple.subject):
            evidence = journal.make_evidence(
                source.id, journal.wording_of(source), source.instant, IMPORTED, [triple]
            )
            made |= {source.id: source, evidence.id: evidence}
    return list(made.values())


def without_clashes(arrivals: Iterable[Record], known: Log) -> Log:
    """What is new. riptide replaces a record's text under one id, and we keep both texts."""
    new: Log = {}
    for record in arrivals:
        twin = known.get(record.id)
        if (
            twin
            and record.kind == records.RECORD
            and record.line["kind"] == journal.EPISODIC
            and twin.line["text"] != record.line["text"]
        ):
            record = journal.record_from(
                record.line | {"id": f"{record.id[:150]}.{ids.digest(record.line['text'])}"}
            )
        if record.id not in known:
            new[record.id] = record
    return new


def _record(item: Line) -> Record:
    metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
    line = {key: metadata[key] for key in ("task", "success", "tags") if key in metadata}
    line |= {"id": item.get("id"), "kind": metadata.get("type"), "text": item["text"]}
    line["timestamp"] = lines.standard_timestamp(metadata.get("ts")) or times.to_text(0)
    if other := {key: value for key, value in metadata.items() if key not in _OWN_KEYS}:
        line["metadata"] = other
    return journal.record_from(line)
