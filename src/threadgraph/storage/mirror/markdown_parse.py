"""Reading a thread's markdown: ours, and every form that Watercooler has written.

Our files carry a stamp and escape what could be misread, so they are read exactly. Other files
escape nothing, so a quoted entry is told from a real one by its surroundings and its time.
"""

import re
from dataclasses import dataclass, field

from threadgraph.domain import lines as record_lines
from threadgraph.domain import records
from threadgraph.storage.mirror import conflicts
from threadgraph.storage.mirror import markdown_syntax as syntax
from threadgraph.storage.mirror.markdown_render import RenderStamp
from threadgraph.values import times

_FIELD = re.compile(r"\s*([A-Za-z][\w-]{0,30}):(?:\s(.*))?", re.DOTALL)
_ENTRY_KEYS = {"role": "role", "type": "entry_type", "title": "title", "index": "index"}
_THREAD_KEYS = ("title", "status", "ball", "topic", "created", "updated")
_THREAD_KEY = re.compile(rf"\s*({'|'.join(_THREAD_KEYS)}):(.*)", re.IGNORECASE | re.DOTALL)
_INNER_KEY = re.compile(r"\S +(Status|Ball|Topic|Created):")
_OLDEST_ENTRY = re.compile(r"\s*- updated:(.*)", re.IGNORECASE | re.DOTALL)
_ONE_LINE_HEADER = re.compile(r"(.{1,200}?) \(([^()]*)\) \[([^\]]*)\] - (.*?) ?@")
_STRUCTURE = re.compile(r"(?:entry|status|ball|created):|<!-- entry-id:", re.IGNORECASE)
_MAY_BE_STRUCTURE = re.compile(r"\s*(?:entry:|- updated:|<!--|```|~~~)", re.IGNORECASE)


@dataclass(slots=True)
class Block:
    """One entry as the file shows it."""

    start: int
    fields: dict[str, str]
    timestamp: str | None
    follows_rule: bool
    entry_id: str | None = None
    other_headers: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    is_tangled: bool = False
    """Git interleaved it with another entry."""

    @property
    def instant(self) -> int | None:
        return times.parse(self.timestamp) if self.timestamp else None


@dataclass(slots=True)
class Document:
    heading: str | None = None
    header: dict[str, str] = field(default_factory=dict)
    stamps: list[RenderStamp] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    strays: list[tuple[int, list[str]]] = field(default_factory=list)
    """Runs of lines that belong to no header or entry, each with where it starts."""
    is_merged: bool = False
    is_reformatted: bool = False
    """A formatter has been over it, and may have changed any entry's markup."""

    @property
    def is_thread(self) -> bool:
        has_state = "status" in self.header and ("ball" in self.header or "topic" in self.header)
        return bool(self.stamps or self.blocks or has_state)


def parse(text: str) -> list[Document]:
    """One document, or one for each side if the file holds conflict markers."""
    if "\n" not in text:
        text = text.replace("\r", "\n")
    elif text.partition("\n")[0].endswith("\r"):
        text = text.replace("\r\n", "\n")
    lines = text.splitlines(keepends=True)
    sides = conflicts.sides_of(lines, _real_conflicts(lines))
    is_conflicted = len(sides) > 1
    if is_conflicted and _is_ours(lines) and any(conflicts.EDGE.match(x) for s in sides for x in s):
        # A conflict was committed and conflicted again. All that is left is git's union.
        sides = [[line for line in lines if not conflicts.is_marker(line)]]
    documents = [_Parser(side).document for side in sides]
    for side, document in zip(sides, documents, strict=True):
        document.is_reformatted = bool(document.stamps) and _is_reformatted(side, document)
        document.is_merged |= is_conflicted or len(document.stamps) > 1
    return documents


def place_after(previous: int, instant: int) -> dict[str, str]:
    """The field that keeps an entry with only a date from sorting before that day's earlier one."""
    is_that_day = instant < previous and instant == previous - previous % times.DAY
    return {records.SORTS_AT: times.to_text(previous + 1)} if is_that_day else {}


def _is_reformatted(lines: list[str], document: Document) -> bool:
    """Whether a formatter ran. They put blank lines under the heading and after each rule."""
    before = [lines[block.start - 1] for block in document.blocks if block.entry_id]
    is_spaced = bool(before) and not any(line.strip() for line in before)
    return is_spaced and lines[0].startswith("# ") and not lines[1].strip()


def _is_ours(lines: list[str]) -> bool:
    return any(map(syntax.STAMP.fullmatch, lines))


def _real_conflicts(lines: list[str]) -> list[conflicts.Hunk]:
    """The merge conflicts in a file. In another tool's file, a body may only be quoting one."""
    hunks = conflicts.hunks_in(lines)
    is_ours = bool(hunks) and _is_ours(lines)
    disputed = (line for hunk in hunks for line in lines[hunk.start : hunk.end])
    return hunks if is_ours or any(map(_STRUCTURE.match, disputed)) else []


class _Parser:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._is_ours = False
        self.document = Document()
        at = self._read_thread_header()
        previous = 0
        while at < len(lines):
            block = self._block_at(at)
            assert block is not None
            self.document.blocks.append(block)
            at = self._read_block(block)
            if block.instant and (block.entry_id or not self._is_ours):
                place = place_after(previous, block.instant)
                block.fields |= place
                previous = previous + 1 if place else block.instant

    def _read_thread_header(self) -> int:
        document, stray = self.document, []
        end, skip_to = len(self._lines), 0
        for at, line in enumerate(self._lines):
            if at < skip_to:
                stray.append(line)
            elif self._starts_entry(at, None):
                end = at
                break
            elif stamp := syntax.STAMP.fullmatch(line):
                document.stamps.append(RenderStamp(int(stamp[1]), stamp[2]))
                self._is_ours = True
            elif (pair := _THREAD_KEY.fullmatch(line)) and pair[1].lower() not in document.header:
                document.header[pair[1].lower()] = pair[2].strip()
            elif line.startswith("# ") and document.heading is None:
                document.heading = line[2:].strip()
            else:
                stray.append(line)
                if syntax.FENCE.match(line):
                    skip_to = (syntax.closing_fence(self._lines, at, self._is_id) or at) + 1
        if self._is_ours and _is_reflowed(document.header, self._lines[:end]):
            stray += [f"{key.title()}: {value}\n" for key, value in document.header.items()]
            document.header = {}
        document.header = {key: self._value(value) for key, value in document.header.items()}
        self._note_stray(0, stray)
        return end

    def _block_at(self, at: int) -> Block | None:
        line, follows_rule = self._lines[at], syntax.is_rule(self._text_before(at))
        if entry := syntax.ENTRY_LINE.fullmatch(line):
            agent, timestamp = syntax.split_entry_line(entry[1])
            one_line = None if self._has_keys(at) else _ONE_LINE_HEADER.fullmatch(agent)
            values = one_line.groups() if one_line else [self._value(agent)]
            fields = dict(zip(("agent", "role", "entry_type", "title"), values, strict=False))
            return Block(at, fields, timestamp, follows_rule)
        oldest = _OLDEST_ENTRY.fullmatch(line) if follows_rule and not self._is_ours else None
        if oldest and (timestamp := record_lines.standard_timestamp(oldest[1])):
            return Block(at, {}, timestamp, follows_rule)
        return None

    def _starts_entry(self, at: int, unfinished: Block | None) -> bool:
        """`unfinished` is the entry whose body this line would otherwise be part of."""
        block = self._block_at(at)
        if block is None:
            return False
        if self._is_ours:
            # Of two entries typed in two clones, git keeps one rule.
            is_marked = block.follows_rule or block.timestamp is not None or self._has_keys(at)
            return unfinished is None or is_marked
        if block.timestamp is None:
            return block.follows_rule and self._has_keys(at)
        if block.follows_rule or unfinished is None:
            return True
        return self._has_keys(at) and _is_in_order(unfinished, block)

    def _read_block(self, block: Block) -> int:
        body_start = self._read_entry_header(block)
        id_lines, end = self._find_end(block, body_start)
        body_end = end
        if id_lines and (self._is_ours or block.entry_id is None):
            body_end = id_lines[0] if self._is_ours else id_lines[-1]
            block.entry_id = self._id_at(body_end)
            block.is_tangled |= self._is_ours and len(id_lines) > 1
            self._note_stray(body_end + 1, self._lines[body_end + 1 : end])
        body = "".join(self._lines[body_start:body_end])
        if body_end < end:
            body = body.removesuffix("\n").removesuffix("\n")
        else:
            body = "".join(_trimmed(self._lines[body_start:end])).rstrip("\n")
        block.fields["body"] = syntax.unescape_body(body) if self._is_ours else body
        block.lines = self._lines[block.start : min(body_end + 1, end)]
        return end

    def _read_entry_header(self, block: Block) -> int:
        """Returns where the body starts."""
        at = block.start + 1
        while at < len(self._lines):
            line = self._lines[at]
            if not line.strip():
                if "title" in block.fields or not self._has_keys(at):
                    return at + 1
                while not self._lines[at + 1].strip():
                    at += 1
            elif pair := syntax.ENTRY_KEY.fullmatch(line):
                name = _ENTRY_KEYS[pair[1].lower()]
                block.is_tangled |= name in block.fields
                block.fields[name] = self._value(pair[2].strip())
            elif self._is_id(at):
                block.entry_id = self._id_at(at)
            elif syntax.ENTRY_LINE.fullmatch(line):
                block.is_tangled = True
            elif self._is_ours and block.timestamp is None:
                break  # A person typed it, and began the body with something like "Warning:".
            elif (other := _FIELD.fullmatch(line)) and other[1] not in block.other_headers:
                block.other_headers[other[1]] = (other[2] or "").strip()
            else:
                break
            at += 1
        return at

    def _find_end(self, block: Block, at: int) -> tuple[list[int], int]:
        """The id comments outside fences, and the line at which the next entry starts."""
        id_lines: list[int] = []
        while at < len(self._lines):
            line = self._lines[at]
            if not _MAY_BE_STRUCTURE.match(line):
                pass
            elif syntax.FENCE.match(line):
                at = syntax.closing_fence(self._lines, at, lambda i: self._breaks(i, block)) or at
            elif self._is_id(at):
                id_lines.append(at)
            else:
                is_finished = id_lines and (
                    self._is_ours or syntax.ID_COMMENT.fullmatch(self._text_before(at))
                )
                if self._starts_entry(at, None if is_finished else block):
                    break
            at += 1
        return id_lines, at

    def _breaks(self, at: int, block: Block) -> bool:
        """Whether a line shows that a fence was left open. A quoted entry is from the past."""
        if self._is_ours:
            return self._is_id(at)
        later = self._block_at(at) if _MAY_BE_STRUCTURE.match(self._lines[at]) else None
        return later is not None and later.follows_rule and _is_in_order(block, later)

    def _note_stray(self, start: int, lines: list[str]) -> None:
        if text := _trimmed(lines):
            self.document.strays.append((start + lines.index(text[0]), text))

    def _value(self, text: str) -> str:
        return syntax.unquote_value(text) if self._is_ours else text

    def _is_id(self, at: int) -> bool:
        return self._id_at(at) is not None

    def _id_at(self, at: int) -> str | None:
        comment = syntax.ID_COMMENT.fullmatch(self._lines[at])
        return comment[1] if comment else None

    def _has_keys(self, at: int) -> bool:
        return syntax.precedes_a_key(self._lines, at)

    def _text_before(self, at: int) -> str:
        return next(filter(str.strip, (self._lines[i] for i in range(at - 1, -1, -1))), "")


def _is_reflowed(header: dict[str, str], lines: list[str]) -> bool:
    """A formatter takes the header for a paragraph, and joins its lines."""
    return any(key.lower() not in header for line in lines for key in _INNER_KEY.findall(line))


def _is_in_order(earlier: Block, later: Block) -> bool:
    before, after = earlier.instant or 0, later.instant
    return after is not None and (after >= before or bool(place_after(before, after)))


def _trimmed(lines: list[str]) -> list[str]:
    """The lines without blank ones at either end, or the rule that leads to the next entry."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if filled and syntax.is_rule(lines[filled[-1]]):
        filled.pop()
    return lines[filled[0] : filled[-1] + 1] if filled else []
