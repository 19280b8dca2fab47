"""Telling which entry a block of markdown shows, and making one of a block that is new."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher

from threadgraph.domain import records
from threadgraph.domain.fold import EntryState
from threadgraph.domain.records import Line, Record
from threadgraph.storage.mirror.markdown_parse import Block
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.storage.sync.known_text import comparable
from threadgraph.values import ids, times, topics

_NOBODY = "unknown"
_SECOND_TITLE = re.compile(r"^Title: .*\n\n", re.MULTILINE)
_LEAST_SIMILARITY = 0.6


def same_words(shown: Line, fields: Line) -> bool:
    return all(
        shown[name] == fields.get(name)
        or comparable(shown[name]) == comparable(fields.get(name, ""))
        for name in records.EDITABLE
        if name in shown
    )


def shows_time(block: Block, entry: EntryState) -> bool:
    """Whether the block has the entry's time, to the second, perhaps from before a correction."""
    stated = (times.parse(line["timestamp"]) or 0 for _, line in entry.versions())
    return any(block.instant in (each, each - each % times.SECOND) for each in stated)


def owners_of_ids(blocks: Sequence[Block], known: Mapping[str, EntryState]) -> dict[str, Block]:
    """The block that each id belongs to. Of an entry and its copy, the unchanged one keeps it."""
    owners: dict[str, Block] = {}
    for block in blocks:
        if (entry_id := block.entry_id) and ids.is_usable(entry_id):
            first, entry = owners.setdefault(entry_id, block), known.get(entry_id)
            is_in_doubt = (
                entry and first is not block and not same_words(first.fields, entry.fields)
            )
            if entry and is_in_doubt and same_words(block.fields, entry.fields):
                owners[entry_id] = block
    return owners


def shows_a_merge(typed: Block) -> bool:
    """Whether git merged two typed entries here, which leaves one rule for both."""
    return not typed.follows_rule or _SECOND_TITLE.search(typed.fields["body"]) is not None


class Unclaimed:
    """The known entries that no block shows with their id. A block without an id may be one."""

    def __init__(self, entries: Iterable[EntryState]) -> None:
        self._by_header: dict[tuple[int, str], list[EntryState]] = {}
        for entry in entries:
            header = entry.time // times.SECOND, entry.record.line["agent"]
            self._by_header.setdefault(header, []).append(entry)

    def claim(self, block: Block) -> EntryState | None:
        header = (block.instant or 0) // times.SECOND, block.fields.get("agent", _NOBODY)
        alike = [entry for entry in self._by_header.get(header, []) if shows_time(block, entry)]
        same = (entry for entry in alike if same_words(block.fields, entry.record.line))
        match = next(same, alike[0] if alike else None)
        if match is not None:
            self._by_header[header].remove(match)
        return match

    def claim_draft(self, block: Block, excluded: Collection[str]) -> EntryState | None:
        """The entry that a block became when it was last saved, before its editor went on."""
        for alike in self._by_header.values():
            for entry in alike:
                is_typed = ids.is_undated(entry.entry_id) and entry.entry_id not in excluded
                if is_typed and _grew_from(block, entry):
                    alike.remove(entry)
                    return entry
        return None


class EntryFactory:
    """Makes records of blocks. A missing id comes from the content, alike on every machine."""

    def __init__(self, ingest: Ingest, *, is_ours: bool) -> None:
        self._ingest, self._is_ours = ingest, is_ours
        self._previous: Record | None = None
        self._index = 0
        self._repeats: Counter[str] = Counter()
        self.made: list[Record] = []

    def passed(self, record: Record) -> None:
        """The file shows this entry here."""
        self._ingest.here.add(record.id)
        self._previous, self._index = record, max(self._index, record.line["index"]) + 1
        is_undated = ids.is_undated(record.line["entry_id"])
        self._repeats[self._content(None if is_undated else record.time, record.line)] += 1

    def make(self, block: Block, entry_id: str | None) -> None:
        fields: Line = {"agent": _NOBODY, "entry_type": "Note", "title": "", **block.fields}
        fields |= {"headers": block.other_headers} if block.other_headers else {}
        index = int(fields.pop("index", self._index))
        # Not by its place in the file, which a merge changes.
        content = self._content(block.instant, fields)
        record = records.make_entry(
            entry_id or ids.stable_id(block.instant or 0, content, self._repeats[content]),
            self._ingest.state.topic,
            index,
            self._timestamp(block, is_typed=self._is_ours and entry_id is None),
            **fields,
        )
        if block.instant is None and self._is_ours:
            record = record.written_at(self._ingest.now)
        self.made.append(record)
        self.passed(record)

    def _timestamp(self, block: Block, *, is_typed: bool) -> str:
        after_previous = self._previous.instant + 1 if self._previous else 0
        if block.timestamp is None or block.instant is None:
            return times.to_text(max(after_previous, self._ingest.next_instant * self._is_ours))
        # A date without a time must not put an answer before that day's question.
        is_that_day = block.instant == after_previous // times.DAY * times.DAY
        return times.to_text(after_previous) if is_typed and is_that_day else block.timestamp

    def _content(self, instant: int | None, fields: Line) -> str:
        words = [comparable(fields[name]) for name in ("agent", "title", "body")]
        return ids.digest(topics.topic_key(self._ingest.topic), instant, words)


def _grew_from(block: Block, draft: EntryState) -> bool:
    body = block.fields["body"]
    if not same_words(block.fields | {"body": draft.body}, draft.fields):
        return False
    similarity = SequenceMatcher(None, draft.body[:2000], body[:2000], autojunk=False)
    return body.startswith(draft.body) or similarity.ratio() > _LEAST_SIMILARITY
