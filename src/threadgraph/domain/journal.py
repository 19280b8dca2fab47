"""The journal: a tenant's episodes and lessons, and the events from which its facts follow.

An event is evidence from one source, a retraction, an alias, a link or a tombstone. Like a
thread's records these never change and merge by set union. Facts are derived from them.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from threadgraph.domain import lines, records
from threadgraph.domain.claims import Claim
from threadgraph.domain.lines import NotARecordError
from threadgraph.domain.records import Line, Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.domain.union import Log
from threadgraph.values import choices, ids, times

JOURNAL = "#journal"
"""The journal's name where a thread's topic or key is expected. No topic has this form."""

EPISODIC, PROCEDURAL = choices.MEMORY_KINDS
SEMANTIC = "semantic"
SOURCE_KINDS = (EPISODIC, SEMANTIC)
"""Lessons are advice and not statements of fact, so no fact comes from one."""

EVIDENCE = "evidence"
"""The `claims` that an `extractor` found in the node `source`, when its content hash was `of`."""
RETRACT, REINSTATE = "retract", "reinstate"
"""The `claims`, as digests, are no longer believed, or are again."""
ALIAS, UNALIAS = "alias", "unalias"
"""`alias` is another name for `entity`, or no longer is."""
NAMINGS = (ALIAS, UNALIAS)
RELATE, UNRELATE = "relate", "unrelate"
"""The entry `newer` has a `relation` to the entry `older`, or has none. For a link that no thread
can hold, as from a document, and for dismissing an offer, whose relation is `may_replace`."""

OVERRIDES = "rulings"
"""The stored `source` of aliases, retractions and links, by which they are found together."""

_CLAIMS_A_LINE = 2000
_TEXT_FIELDS = {
    EVIDENCE: ("source", "of", "extractor"),
    **dict.fromkeys((RELATE, UNRELATE), ("newer", "relation", "older")),
    **dict.fromkeys(NAMINGS, ("alias", "entity")),
}


def content_id(kind: str, text: str) -> str:
    """riptide's id for a lesson or a fact, so that the same one is stored once."""
    digest = hashlib.sha1(text.strip().lower().encode(errors="replace"), usedforsecurity=False)
    return f"{kind}-{digest.hexdigest()[:12]}"


def make_episode(record_id: str, kind: str, text: str, instant: int, **fields: Any) -> Record:
    line = {"id": f"record:{record_id}", "type": records.EPISODE, "kind": kind, "text": text}
    return episode_from(line | {"timestamp": times.to_text(instant)} | fields)


def make_event(note_id: str, kind: str, instant: int, **fields: Any) -> Record:
    line = {"id": f"event:{note_id}", "type": "event", "kind": kind}
    return Record.of(records.in_key_order(line | {"timestamp": times.to_text(instant)} | fields))


def make_evidence(
    source: str, content_hash: str, instant: int, extractor: str, claims: Sequence[Claim]
) -> list[Record]:
    """The evidence for a source's claims. It is one record, unless that would be too long.

    Its id and time come from the source, so two clones that both extract write the same line.
    """
    fields = {"source": source, "of": content_hash, "extractor": extractor}
    parts = (
        [*map(_as_line, claims[start : start + _CLAIMS_A_LINE])]
        for start in range(0, len(claims) or 1, _CLAIMS_A_LINE)
    )
    return [
        make_event(ids.digest(*fields.values(), part), EVIDENCE, instant, claims=part, **fields)
        for part in parts
    ]


def extractor_version(name: str) -> tuple[str, str]:
    """The family and the version in a name such as `rules/2`, so that newer sorts later.

    Evidence from reading a source again has the time of that after an `@`.
    """
    plain, at, time = name.partition("@")
    family, _, version = plain.partition("/")
    return family, version.zfill(9) + at + time


def claims_in(evidence: Record) -> list[Claim]:
    listed = evidence.line["claims"]
    return [Claim(*(claim.get(name, "") for name in Claim._fields)) for claim in listed]


def _as_line(claim: Claim) -> Line:
    return {name: value for name, value in claim._asdict().items() if value or name != "reason"}


def episode_from(line: Line) -> Record:
    if (
        not isinstance(line.get("text"), str)
        or line.get("type", records.EPISODE) != records.EPISODE
    ):
        raise NotARecordError("is not an episode or a lesson")
    line = dict(line)
    lines.settle_timestamp(line)
    record_id = str(line.get("id") or "").removeprefix("record:")
    if not ids.is_usable(record_id):
        line |= {"original_id": record_id} if record_id else {}
        record_id = ids.digest(record_id or line)
    kind = str(line.get("kind") or "").strip().lower() or EPISODIC
    identity = {"id": f"record:{record_id}", "type": records.EPISODE, "kind": kind}
    return Record.of(records.in_key_order(line | identity))


def event_from(line: Line) -> Record:
    event = lines.event_record(line)
    is_whole = all(isinstance(line.get(name), str) for name in _TEXT_FIELDS.get(event.kind, ()))
    if event.kind in (EVIDENCE, RETRACT, REINSTATE):
        is_claim = _is_claim if event.kind == EVIDENCE else lambda claim: isinstance(claim, str)
        claims = line.get("claims")
        is_whole = is_whole and isinstance(claims, list) and all(map(is_claim, claims))
    if not is_whole:
        raise NotARecordError(f"is an incomplete {event.kind} event")
    return event


def record_from(line: Line) -> Record:
    """Read a line of the journal's segments, which may be of any kind."""
    return event_from(line) if line.get("type") == "event" else episode_from(line)


def source_of(event: Record) -> str:
    source = str(event.line.get("source"))
    is_usable = ids.is_usable(source.partition(":")[2])
    return source if event.kind in (EVIDENCE, records.FORGET) and is_usable else OVERRIDES


def affected_by(record: Record) -> str:
    """The id of the node whose facts must be derived again when this record comes or goes."""
    return source_of(record) if record.kind == EVIDENCE else record.id


def content_hash_of(record: Record) -> str:
    return ids.content_hash("", record.line["text"])


def forgotten_sources(events: Iterable[Record]) -> set[str]:
    """The node ids that tombstones name, be they the journal's or a thread's."""
    tombstones = (event for event in events if event.kind == records.FORGET)
    named = (f"entry:{each.entry_id}" if each.entry_id else source_of(each) for each in tombstones)
    return set(named) - {OVERRIDES}


def without_sources(log: Log, forgotten: set[str]) -> Log:
    return {key: record for key, record in log.items() if not _comes_from(record, forgotten)}


class ForgottenSources(Forgotten):
    """What tombstones rule out of the journal: an episode, and the evidence of any source."""

    def __init__(self, found: Sequence[Record]) -> None:
        super().__init__(found)
        self._sources = forgotten_sources(found)

    def covers(self, record: Record) -> bool:
        return _comes_from(record, self._sources)


def _comes_from(record: Record, sources: set[str]) -> bool:
    return record.id in sources or (record.kind == EVIDENCE and source_of(record) in sources)


def _is_claim(claim: object) -> bool:
    fields = Claim._field_defaults | claim if isinstance(claim, dict) else {}
    return all(isinstance(fields.get(name), str) for name in Claim._fields)
