"""Forgetting: which records a tombstone removes, and how it recognises their text."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.domain.union import Log

_PROSE_KEYS = ("title", "body", "text", "summary", "mention", "value", "task")


def line_hash(salt: str, line: str) -> str:
    return hashlib.sha256(f"{salt}\n{' '.join(line.split())}".encode()).hexdigest()[:16]


def hashes_of(salt: str, texts: Iterable[str]) -> list[str]:
    lines = (line for text in texts for line in text.splitlines() if line.strip())
    return sorted({line_hash(salt, line) for line in lines})


def prose_of(line: dict[str, Any]) -> Iterator[str]:
    """The texts in a record that a person wrote or a model derived."""
    changes = line.get("set")
    for part in (line, changes if isinstance(changes, dict) else {}):
        yield from (part[key] for key in _PROSE_KEYS if isinstance(part.get(key), str))


def fields_for(removed: Iterable[Record], salt: str) -> dict[str, Any]:
    """What a tombstone needs to recognise the text of these records, without holding it."""
    texts = (text for record in removed for text in prose_of(record.line))
    return {"salt": salt, "hashes": hashes_of(salt, texts)}


class Forgotten:
    """What a set of tombstones rules out."""

    def __init__(self, found: Iterable[Record]) -> None:
        tombstones = [record for record in found if record.kind == records.FORGET]
        self.count = len(tombstones)
        self.latest = max((tombstone.instant for tombstone in tombstones), default=0)
        self.entry_ids = {tombstone.entry_id for tombstone in tombstones if tombstone.entry_id}
        self.thread_until = max((s.instant for s in tombstones if not s.entry_id), default=None)
        self._hashes: dict[str, set[str]] = {}
        for tombstone in tombstones:
            salt, hashes = tombstone.line["salt"], tombstone.line["hashes"]
            self._hashes.setdefault(salt, set()).update(map(str, hashes))

    def learn(self, found: Iterable[Record]) -> None:
        """Also recognise the text of edits that arrived after the tombstone was made."""
        removed = (each for each in found if each.entry_id and self.covers(each))
        if hashes := hashes_of("", (text for each in removed for text in prose_of(each.line))):
            self._hashes.setdefault("", set()).update(hashes)

    def __bool__(self) -> bool:
        return self.count > 0

    def covers_line(self, line: str) -> bool:
        """Whether a line of any file is forgotten text, perhaps escaped or behind `Title:`."""
        forms = {line, line.removeprefix("\\"), line.partition(": ")[2], line.lstrip("# ")}
        return any(
            line_hash(salt, form) in hashes
            for salt, hashes in self._hashes.items()
            for form in forms
        )

    def without_prose(self, line: dict[str, Any]) -> dict[str, Any]:
        """Another record, less the forgotten lines of its texts. Its other lines may matter."""
        cleaned = dict(line)
        for key in _PROSE_KEYS:
            if isinstance(line.get(key), str):
                parts = line[key].splitlines(keepends=True)
                cleaned[key] = "".join(part for part in parts if not self.covers_line(part))
        if isinstance(line.get("set"), dict):
            cleaned["set"] = self.without_prose(line["set"])
        return cleaned

    def covers(self, record: Record) -> bool:
        # Renames and moves stay, so that a tombstone reaches the thread that shows its record.
        if record.kind in (records.FORGET, records.RENAME, records.MOVE):
            return False
        if record.entry_id:
            return record.entry_id in self.entry_ids
        if record.kind == records.SUMMARY:
            # A thread's summary may quote any entry, unless it was made after every forgetting.
            made_after = record.line.get("tombstones")
            return not isinstance(made_after, int) or made_after < self.count
        return self.thread_until is not None and record.instant <= self.thread_until


def without_forgotten(log: Log, forgotten: Forgotten) -> Log:
    if not forgotten:
        return log
    return {key: record for key, record in log.items() if not forgotten.covers(record)}
