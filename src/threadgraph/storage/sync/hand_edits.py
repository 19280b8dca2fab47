"""Where a hand edit is taken in. Plans what a markdown file adds to a thread.

That is new entries, edits, and text that fits nowhere. A stamped file is compared with the
rendering that its stamp names, so a stale file undoes nothing.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from threadgraph.domain import fold, lines, records, routes
from threadgraph.domain.fold import STATE_FIELDS, EntryState, ThreadState
from threadgraph.domain.records import Line
from threadgraph.storage.mirror import markdown_render
from threadgraph.storage.mirror.markdown_parse import Block, Document
from threadgraph.storage.mirror.quarantine import UNSTORABLE, Quarantined, damage
from threadgraph.storage.mirror.snapshot import MarkdownFile
from threadgraph.storage.sync.blocks import (
    EntryFactory,
    Unclaimed,
    owners_of_ids,
    same_words,
    shows_a_merge,
    shows_time,
)
from threadgraph.storage.sync.ingestion import FROM_MARKDOWN, Ingest
from threadgraph.storage.sync.known_text import ORIGINAL_TOPIC, KnownText, comparable
from threadgraph.text import stamps
from threadgraph.values import ids, times, topics

_HEADER_WORDS = (b"entry:", b"- updated:")
_BY_HAND = "hand edit"
_FITS_NOWHERE = "this text is in no entry and could not be taken as an edit"
_MERGED = "git merged this file, so this text could not be taken as an edit. Make the edit again"
_STALE = "was edited from an outdated version, so only new entries were taken. Edit it again"
_REFORMATTED = "a formatter rewrote this file, so this could not be taken as an edit. Edit it again"
_TYPED_TWICE = "git merged entries that were typed in two clones, and keeps a shared line once"
_TYPED_AGAIN = "this entry has the words of a forgotten one. `say` can write them again"
_STRAY = "this text is in no entry"
_BLOCK_MARKS = re.compile(r"(?m)^(?:[ \t]*(?:>|(?:[-*+]|\d+[.)])(?=\s)))+|^[ \t]*=+\s*$")
_MEANINGFUL = re.compile(r"[^\W_]|[<>=!%+/]|[-.](?=\d)")


def take_markdown(ingest: Ingest, file: MarkdownFile, *, has_meta: bool, thorough: bool) -> None:
    """A read is not `thorough`, and takes no edit: a person may be halfway through one."""
    if thorough:
        shown = fold.fold(ingest.topic, (r for r in ingest.state.shown if r.id in ingest.projected))
        if shown.exists and markdown_render.is_rendering(file.data, shown):
            return
    elif has_meta and _holds_only_known_entries(ingest, file):
        return
    if not file.is_thread:
        if file.data.strip():
            reason = describe_copy(file) if file.copy_of else "is not a thread"
            ingest.quarantined.append(Quarantined(file.path, 1, reason, file.data))
        return
    if line := file.first_bad_line:
        ingest.quarantined.append(damage(file.path, line, "is not valid UTF-8", file.data))
    elif "\x00" in file.text:
        ingest.quarantined.append(Quarantined(file.path, 1, UNSTORABLE, file.data))
    for document in file.documents:
        _DocumentReader(ingest, file, document, thorough).take(has_meta=has_meta)


def describe_copy(file: MarkdownFile) -> str:
    return f"is a copy of the thread {file.copy_of}, as its `Topic:` line says"


def set_aside_unknown_text(ingest: Ingest) -> None:
    """Set aside the doubtful text that is in no record. Call it when every file has been read."""
    if ingest.doubtful:
        known = KnownText(ingest)
        for path, reason, start, text in ingest.doubtful:
            if unknown := known.unknown_part(text, was_typed=reason == _STRAY):
                ingest.quarantined.append(Quarantined(path, start + 1, reason, unknown.encode()))


def _holds_only_known_entries(ingest: Ingest, file: MarkdownFile) -> bool:
    headers, found = sum(map(file.data.lower().count, _HEADER_WORDS)), file.entry_ids
    return 0 < headers == len(found) and all(f"entry:{each}" in ingest.log for each in found)


class _DocumentReader:
    def __init__(self, ingest: Ingest, file: MarkdownFile, document: Document, thorough: bool):
        self._ingest, self._path, self._document = ingest, file.path, document
        self._data, self._thorough = file.data, thorough
        self._is_tangled = any(block.is_tangled for block in document.blocks)
        is_sound = thorough and not file.first_bad_line and not self._is_tangled
        self._base = self._find_base() if is_sound else None
        self._doubtful: list[tuple[int, list[str]]] = []

    def take(self, *, has_meta: bool) -> None:
        had_entries = bool(self._ingest.state.entries)
        self._take_blocks()
        self._take_header(has_meta)
        if had_entries and self._is_an_edit_without_a_base():
            self._ingest.quarantined.append(Quarantined(self._path, 1, _STALE))
        if self._thorough:
            reason = _MERGED if self._document.is_merged else _FITS_NOWHERE
            is_typed = self._base is not None and not self._document.is_reformatted
            self._ingest.doubtful += [
                *((self._path, _STRAY if is_typed else reason, *e) for e in self._document.strays),
                *((self._path, reason, *run) for run in self._doubtful),
            ]

    def _is_an_edit_without_a_base(self) -> bool:
        """A line that was deleted, or set back to an earlier value, leaves no text to set aside."""
        is_baseless = self._thorough and self._base is None and not self._document.is_merged
        return is_baseless and stamps.was_edited(self._data)

    def _find_base(self) -> ThreadState | None:
        """The state that this file was rendered from, if its stamp proves one."""
        if self._document.is_merged or len(self._document.stamps) != 1:
            return None
        stamp, shown = self._document.stamps[0], self._ingest.state.shown
        held = (self._ingest.projected, self._ingest.here)
        for candidates in (*([r for r in shown if r.id in each] for each in held), shown):
            base = fold.fold(self._ingest.topic, candidates[: stamp.records])
            if base.exists and markdown_render.has_stamp(base, stamp):
                return base
        return None

    def _take_blocks(self) -> None:
        ingest = self._ingest
        known = {entry.entry_id: entry for entry in ingest.state.entries}
        in_base = {entry.entry_id: entry for entry in self._base.entries} if self._base else {}
        # A quoted entry or a merge can put an id under the wrong header, so its time must fit too.
        placed = {
            block.entry_id
            for block in self._document.blocks
            if block.entry_id in known and shows_time(block, known[block.entry_id])
        }
        unclaimed = Unclaimed(entry for entry in known.values() if entry.entry_id not in placed)
        factory = EntryFactory(ingest, is_ours=bool(self._document.stamps))
        owners = owners_of_ids(self._document.blocks, known)
        claimed, no_drafts = set[str](), {*in_base, *self._moved()}
        for block in self._document.blocks:
            owner = owners.get(block.entry_id or "")
            if owner and owner is not block and same_words(owner.fields, block.fields):
                self._doubtful.append((block.start, block.lines))
                continue
            is_pasted = block.entry_id in ingest.ids_of_others and block.entry_id not in known
            # An entry that is typed above another's id comment seems to have that id.
            is_own = owner is block and not is_pasted and block.entry_id not in claimed
            entry_id = block.entry_id if is_own else None
            match = known.get(entry_id) if entry_id else unclaimed.claim(block)
            is_typed = self._base is not None and entry_id is None and block.instant is None
            if match is not None:
                claimed.add(match.entry_id)
                factory.passed(match.record)
                self._compare(block, match, in_base.get(entry_id or ""))
            elif is_typed and (draft := unclaimed.claim_draft(block, no_drafts)):
                factory.passed(draft.record)
                self._continue_draft(block, draft)
            elif entry_id in ingest.forgotten_ids or self._is_forgotten(block, entry_id):
                self._doubtful += [(block.start, block.lines)] if block.is_tangled else []
            elif entry_id is None and self._opens_as_a_forgotten_one(block):
                self._report(block, _TYPED_AGAIN)
            elif self._is_new_entry(block, entry_id):
                factory.make(block, entry_id)
                if self._document.stamps and entry_id is None and shows_a_merge(block):
                    self._report(block, _TYPED_TWICE)
            else:
                self._doubtful.append((block.start, block.lines))
        ingest.add(factory.made)

    def _moved(self) -> Iterator[str]:
        """The entries that were moved out or in. A page may lack one that is no draft of it."""
        for record in self._ingest.log.values():
            if record.kind == records.MOVE:
                yield record.line["entry"]
            elif routes.is_borrowed(record) and record.entry_id:
                yield record.entry_id

    def _report(self, block: Block, reason: str) -> None:
        text = "".join(block.lines).encode()
        self._ingest.quarantined.append(Quarantined(self._path, block.start + 1, reason, text))

    def _opens_as_a_forgotten_one(self, block: Block) -> bool:
        """A typed entry has neither id nor time, and an editor may still hold it."""
        forgotten, (first, *_) = self._ingest.forgotten, block.fields["body"].splitlines() or [""]
        opening = [line for line in (block.fields.get("title", ""), first) if line.strip()]
        return block.instant is None and bool(opening) and all(map(forgotten.covers_line, opening))

    def _continue_draft(self, block: Block, draft: EntryState) -> None:
        if self._document.is_reformatted:
            self._report_if_reworded(block, draft)
        elif not same_words(block.fields, draft.fields):
            body = {"body": block.fields["body"]}
            self._add_hand_edit(records.EDIT, body, entry_id=draft.entry_id)

    def _compare(self, block: Block, match: EntryState, base: EntryState | None) -> None:
        if self._document.is_reformatted:
            self._report_if_reworded(block, base or match)
            return
        is_redated = base is not None and self._is_redated(block, base)
        is_in_place = block.follows_rule and (is_redated or shows_time(block, match))
        has_extras = block.other_headers or block.is_tangled
        if base is None or not is_in_place or has_extras:
            if has_extras or not same_words(block.fields, match.fields):
                self._doubtful.append((block.start, block.lines))
            if base is None or not is_in_place:
                return
        changes = {
            name: block.fields[name]
            for name in records.EDITABLE
            if name in block.fields and self._differs(block.fields[name], base.fields[name])
        }
        if is_redated and block.timestamp:
            changes["timestamp"] = block.timestamp
        if changes:
            edited = {"base": ids.digest(base.body)} if "body" in changes else {}
            self._add_hand_edit(records.EDIT, changes, entry_id=match.entry_id, **edited)

    def _is_redated(self, block: Block, base: EntryState) -> bool:
        """Whether its time was corrected. Another entry's time only means that text was deleted."""
        if block.instant is None or block.instant // times.SECOND == base.time // times.SECOND:
            return False
        others = self._base.entries if self._base else []
        return not any(each is not base and shows_time(block, each) for each in others)

    def _report_if_reworded(self, block: Block, entry: EntryState) -> None:
        """A formatter turns `__init__` into `**init**`, which nobody meant as an edit."""
        shown = (name for name in records.EDITABLE if name in block.fields)
        if any(self._differs(block.fields[name], entry.fields[name]) for name in shown):
            self._report(block, _REFORMATTED)

    def _is_forgotten(self, block: Block, entry_id: str | None) -> bool:
        forgotten = self._ingest.forgotten
        if entry_id or not forgotten or block.instant is None or block.instant > forgotten.latest:
            return False
        text = f"{block.fields.get('title', '')}\n{block.fields['body']}"
        return all(forgotten.covers_line(line) for line in text.splitlines() if line.strip())

    def _is_new_entry(self, block: Block, entry_id: str | None) -> bool:
        if block.is_tangled:
            return False
        if self._document.stamps:
            return entry_id is not None or (self._thorough and not self._is_tangled)
        # Another tool does not escape a body that quotes an entry, which then looks like one.
        marks = [block.lines[0], *([block.lines[-1]] if entry_id else [])]
        return not any(self._known_before.is_quoted(line) for line in marks)

    @cached_property
    def _known_before(self) -> KnownText:
        return KnownText(self._ingest)

    def _take_header(self, has_meta: bool) -> None:
        ingest, document = self._ingest, self._document
        stated, heading = self._stated_values(), self._heading_title()
        unread = [f"# {heading}\n"] if heading else []
        unread += [
            f"{key.title()}: {value}\n"
            for key, value in document.header.items()
            if key not in STATE_FIELDS and not lines.standard_timestamp(value)
        ]
        self._doubtful += [(0, [line]) for line in unread]
        if self._base is not None:
            shown = self._base.values
            edited = {k: v for k, v in stated.items() if self._differs(v, shown[k])}
            # A new heading is the title, unless the title's own line was changed too.
            if heading:
                edited.setdefault("title", heading)
            if edited:
                self._add_hand_edit(records.STATE, edited)
            return
        is_only_source = not has_meta and not (document.stamps and ingest.state.set_by)
        if is_only_source and not ingest.forgotten:
            if document.stamps and ingest.state.exists:
                stated = {k: v for k, v in stated.items() if v != ingest.state.values[k]}
            topic = document.header.get("topic") or ingest.topic
            is_renamed = topics.topic_key(topic) != topics.topic_key(ingest.topic)
            renaming = {ORIGINAL_TOPIC: topic} if is_renamed else {}
            ingest.take_state(stated | renaming, self._last_instant(), FROM_MARKDOWN)
        self._doubtful += [(0, [f"{key.title()}: {value}\n"]) for key, value in stated.items()]

    def _differs(self, shown: str, known: str) -> bool:
        form = _letters if self._document.is_reformatted else comparable
        return form(shown) != form(known)

    def _stated_values(self) -> Line:
        stated = {"title": self._heading_title()} | self._document.header
        values = {key: stated[key] for key in STATE_FIELDS if stated.get(key)}
        return values | ({"status": str(values["status"]).upper()} if "status" in values else {})

    def _heading_title(self) -> str | None:
        heading = re.sub(r" [—–-]+ thread$", "", self._document.heading or "", flags=re.I)
        names = {self._ingest.topic, self._document.header.get("topic") or self._ingest.topic}
        is_topic = topics.topic_key(heading) in map(topics.topic_key, names)
        return heading if heading and not is_topic else None

    def _last_instant(self) -> int:
        header = self._document.header
        stated = (lines.standard_timestamp(header.get(key)) for key in ("updated", "created"))
        instants = [times.parse(timestamp) for timestamp in stated if timestamp]
        instants += [block.instant for block in self._document.blocks]
        return max(filter(None, instants), default=0)

    def _add_hand_edit(self, kind: str, changes: Line, **fields: str) -> None:
        event_id = ids.digest(self._document.stamps[0], changes, fields)
        instant, now = self._ingest.next_instant, self._ingest.now
        self._ingest.add_event(
            event_id, kind, instant, at=now, set=changes, source=_BY_HAND, **fields
        )


def _letters(text: str) -> str:
    """What a formatter leaves alone. It renumbers lists, and changes marks and spaces."""
    return "".join(_MEANINGFUL.findall(_BLOCK_MARKS.sub("", text)))
