"""Reading riptide's memory.json and knowledge.json as journal lines.

riptide keeps no evidence, so each triple is traced back to the episodes that state it.
Then its weight is its number of sources, and forgetting an episode takes its facts along.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from threadgraph.domain import journal, lines
from threadgraph.domain.claims import Claim
from threadgraph.domain.records import Line, Record
from threadgraph.domain.union import Log
from threadgraph.storage.mirror import json_array
from threadgraph.storage.mirror.quarantine import Quarantined, damage
from threadgraph.values import ids, limits, times

_EXTRACTOR = "import"
_OWN_KEYS = ("type", "task", "success", "tags")
_CLAUSE = re.compile(r"[^.;|\n]+")
_SECONDS = re.compile(r"\d{9,13}(?:\.\d+)?")
_WORD = re.compile(r"\w+")
_NEGATION = re.compile(r"\b(?:not|never|no longer|cannot)\b|n['’]t\b", re.IGNORECASE)
# The other verbs that riptide's rules store as each of these.
_STORED_AS = {
    "is": ("are", "was", "were"),
    "has": ("have",),
    "uses": ("use",),
    "requires": ("require", "need", "needs"),
    "contains": ("contain", "include", "includes"),
    "produces": ("produce", "cause", "causes"),
}


def read(paths: Sequence[Path], known: Log, found: list[Quarantined]) -> list[Record]:
    memories: list[Line] = []
    triples: list[Claim] = []
    for path in paths:
        _sort_items(path, memories, triples, found)
    made: Log = {}
    for record in map(_record, memories):
        record = _under_free_id(record, made.get(record.id) or known.get(record.id))
        made[record.id] = record
    episodes = _Episodes(r for r in made.values() if r.line["kind"] == journal.EPISODIC)
    claims: dict[str, list[Claim]] = defaultdict(list)
    for triple in triples:
        own_id = journal.content_id(journal.SEMANTIC, triple.quote)
        own = made.pop(f"record:{own_id}", None)
        stating = episodes.stating(triple)
        if not stating and not _is_misread(triple, triple.quote):
            own = own or journal.make_episode(own_id, journal.SEMANTIC, triple.quote, 0)
            made[own.id], stating = own, [(own.id, triple.quote)]
        for source, quote in stating:
            claims[source] += [] if _is_misread(triple, quote) else [triple._replace(quote=quote)]
    kept = [r for r in made.values() if r.id in claims or not episodes.gave_rise_to(r)]
    return kept + [
        line
        for r in kept
        if claims.get(r.id)
        for line in journal.make_evidence(
            r.id, journal.content_hash_of(r), r.instant, _EXTRACTOR, claims[r.id]
        )
    ]


def instant_in(metadata: Line) -> int:
    """A record's time, or 0 if it has none that can be read."""
    stamp = metadata.get("ts")
    if isinstance(stamp, str) and _SECONDS.fullmatch(stamp.strip()):
        stamp = float(stamp)
    return times.parse(lines.standard_timestamp(stamp) or "") or 0


class _Episodes:
    def __init__(self, episodes: Iterable[Record]) -> None:
        self._clauses: dict[str, dict[str, str]] = defaultdict(dict)
        self._names: set[str] = set()
        for episode in episodes:
            self._names |= {episode.id.removeprefix("record:"), str(episode.line.get("task") or "")}
            for clause in _CLAUSE.findall(episode.line["text"]):
                self._clauses[_words(clause)].setdefault(episode.id, clause.strip())

    def stating(self, triple: Claim) -> list[tuple[str, str]]:
        """Each episode with a clause that riptide's rules read as the triple, and that clause."""
        verbs = (triple.predicate, *_STORED_AS.get(triple.predicate, ()))
        wordings = (_words(f"{triple.subject} {verb} {triple.object}") for verb in verbs)
        return [found for each in wordings for found in self._clauses.get(each, {}).items()]

    def gave_rise_to(self, record: Record) -> bool:
        """Whether it is a fact that riptide wrote back from one of these episodes."""
        source = record.line.get("metadata", {}).get("source")
        is_fact = record.line["kind"] == journal.SEMANTIC
        return is_fact and bool(source) and str(source) in self._names


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def _is_misread(triple: Claim, clause: str) -> bool:
    """riptide reads questions, and makes (API does not, uses, Redis) of a denial."""
    is_denial = _NEGATION.search(triple.subject) or _NEGATION.match(triple.object)
    return bool(is_denial) or "?" in clause


def _sort_items(
    path: Path, memories: list[Line], triples: list[Claim], found: list[Quarantined]
) -> None:
    try:
        items = json_array.read(path)
    except json_array.DamagedError as error:
        found.append(damage(str(path), error.line, error.reason))
        return
    for number, item in enumerate(items, 1):
        text, parts = item.get("text"), [item.get(name) for name in Claim._fields[:3]]
        if isinstance(text, str) and len(text.encode()) > limits.BODY_BYTES:
            found.append(damage(str(path), 1, f"item {number} is over the limit of 1 MiB"))
        elif isinstance(text, str):
            memories.append(item)
        elif all(isinstance(part, str) and part.strip() for part in parts):
            subject, predicate, obj = (" ".join(str(part).split()) for part in parts)
            triples.append(Claim(subject, predicate, obj, f"{subject} {predicate} {obj}"))
        else:
            found.append(damage(str(path), 1, f"item {number} is neither a record nor a triple"))


def _under_free_id(record: Record, holder: Record | None) -> Record:
    """riptide replaces a record's text under one id, and we keep both texts."""
    if holder is None or holder.line["text"] == record.line["text"]:
        return record
    free = f"{record.id[:150]}.{ids.digest(record.line['text'])}"
    return journal.episode_from(record.line | {"id": free})


def _record(item: Line) -> Record:
    metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
    line = {key: metadata[key] for key in ("task", "success", "tags") if key in metadata}
    line |= {"id": item.get("id"), "kind": metadata.get("type"), "text": item["text"]}
    line["timestamp"] = times.to_text(instant := instant_in(metadata))
    taken = (*_OWN_KEYS, "ts") if instant else _OWN_KEYS
    if other := {key: value for key, value in metadata.items() if key not in taken}:
        line["metadata"] = other
    return journal.episode_from(line)
