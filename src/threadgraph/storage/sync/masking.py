"""The credential guard for text that arrives in files: a hand edit, another tool, or an import.

A record that the graph or git's files already hold is left as it is, as its writer allowed it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from threadgraph.domain import records
from threadgraph.domain.records import Line, Record
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import MarkdownFile, MonolithPart, Snapshot
from threadgraph.text import secrets, stamps

_MASKED = "held what looks like a credential, which was masked so that it stays out of git"


class Guard:
    """Masks what is new beside some trusted records, and notes the text that it changed."""

    def __init__(self, trusted: Sequence[Record]) -> None:
        self._trusted = {record.id: record for record in trusted}
        self._trusted_text = cache(lambda: records.encode([record.line for record in trusted]))
        self.originals: list[Quarantined] = []

    def records(self, path: str, found: Iterable[Record]) -> list[Record]:
        return [self.record(path, each) for each in found]

    def record(self, path: str, record: Record) -> Record:
        if self._trusted.get(record.id) == record:
            return record
        line = self._line(path, record.line)
        return record if line is record.line else Record.of(line)

    def snapshot(self, read: Snapshot) -> Snapshot:
        old = read.leftovers
        logged = {path: self.records(path, held) for path, held in read.segments.records.items()}
        metas, old_metas = (
            [replace(meta, values=self._line(meta.path, meta.values)) for meta in each]
            for each in (read.metas, old.metas)
        )
        edges, old_edges = (
            [(path, edge._replace(mention=self._text(edge.mention))) for path, edge in each]
            for each in (read.edges, old.edges)
        )
        return replace(
            read,
            records=[(path, self.record(path, record)) for path, record in read.records],
            segments=replace(read.segments, records=logged),
            markdown=[*map(self._page, read.markdown)],
            metas=metas,
            edges=edges,
            leftovers=MonolithPart(self.records("nodes.jsonl", old.entries), old_metas, old_edges),
        )

    def _line(self, path: str, line: Line) -> Line:
        masked: Line = secrets.masked_json(line, allowed=self._is_trusted)
        if masked == line:
            return line
        self.originals.append(Quarantined(path, 1, _MASKED, records.encode(line).encode() + b"\n"))
        return masked

    def _page(self, file: MarkdownFile) -> MarkdownFile:
        is_ours = self._trusted and stamps.is_untouched(file.data)
        if is_ours or (text := self._text(file.text)) == file.text or not file.is_thread:
            return file
        kept = set(text.splitlines(keepends=True))
        lines = enumerate(file.text.splitlines(keepends=True), 1)
        changed = {number: line for number, line in lines if line not in kept}
        original = file.data if file.first_bad_line else "".join(changed.values()).encode()
        self.originals.append(Quarantined(file.path, min(changed, default=1), _MASKED, original))
        return MarkdownFile(file.path, text.encode())

    def _text(self, text: str) -> str:
        return secrets.masked(text, allowed=self._is_trusted)

    def _is_trusted(self, credential: str) -> bool:
        return records.encode(credential)[1:-1] in self._trusted_text()
