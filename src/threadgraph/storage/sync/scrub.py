"""Removing forgotten text from the places that are not a thread's own files."""

import dataclasses
import json
import os
import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from threadgraph.daemon import embedded
from threadgraph.domain import records
from threadgraph.domain.records import Record
from threadgraph.domain.tombstones import Forgotten
from threadgraph.storage import shared_vectors
from threadgraph.storage.falkordb import logs
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import files, monolith, segment_pages, segments
from threadgraph.storage.mirror import markdown_syntax as syntax
from threadgraph.storage.mirror.layout import META, Layout
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.segments import Segments
from threadgraph.storage.sync import edit_backup
from threadgraph.text import decoding
from threadgraph.values import ids, topics

_DISTINCTIVE_WORDS, _DISTINCTIVE_BYTES = 4, 24
_OWN_ID = re.compile(rb'"(?:id|entry_id|target_id)": ?"(?:entry:)?([^"]+)"')
_HAS_SUMMARY = re.compile(rb'"summary": ?"[^"]')
_ENTRY_ID = re.compile(rb'"entry_id": ?"([^"]+)"')


def without_forgotten_text(item: Quarantined, forgotten: Forgotten) -> Quarantined:
    if not forgotten or not item.data:
        return item
    return dataclasses.replace(item, data=_scrubbed(item.data, forgotten))


def scrub_checkout(layout: Layout, graph: Graph, epoch: str) -> None:
    """Scrub the side files, once for each set of tombstones, also if the graph was rebuilt."""
    done_epoch, _, done_for = (files.read_if_present(layout.scrubbed) or b"").partition(b" ")
    if done_epoch != epoch.encode():
        tombstones = logs.tombstones(graph)
        digest = ids.digest(sorted(tombstone.id for tombstone in tombstones))
        if tombstones and done_for != digest.encode():
            _scrub_side_files(layout, tombstones)
        files.write(layout.scrubbed, f"{epoch} {digest}".encode())


def _scrub_side_files(layout: Layout, tombstones: list[Record]) -> None:
    """Git ignores all of these, so a read may change them."""
    forgotten = Forgotten(tombstones)
    backups = (each.path for each in edit_backup.listed(layout))
    for path in [*filter(Path.is_file, layout.set_aside.rglob("[!.]*")), *backups]:
        data = path.read_bytes()
        # A short line, such as `make deploy`, in another thread's text is that thread's own.
        near = Forgotten(_tombstones_beside(layout, path, tombstones))
        if (kept := _scrubbed(_scrubbed(data, near), forgotten, _DISTINCTIVE_WORDS)) != data:
            files.write_or_remove(path, kept if kept.strip() else None)
    leftovers = [*layout.baseline.rglob(".tmp_*"), *layout.events.glob(".tmp_*")]
    leftovers += layout.log.glob("*/.tmp_*")
    abandoned = [path for path in leftovers if _is_abandoned(path)]
    projected = [] if layout.knowledge_is_riptides() else [layout.knowledge]
    for path in [layout.build_state, *abandoned, *projected]:
        files.remove(path)
    _drop_vectors(layout.search_index, forgotten)
    shared_vectors.drop_what_may_be_forgotten()
    for folder in [layout.cache, *layout.state.glob(f"{embedded.SET_ASIDE_PREFIX}*")]:
        shutil.rmtree(folder, ignore_errors=True)


def _tombstones_beside(layout: Layout, kept: Path, tombstones: list[Record]) -> list[Record]:
    """The tombstones of the thread that this text came from, or all if that is not known."""
    # The name starts with the file's folder, if that was not the top.
    name = kept.stem.rpartition(".")[0]
    names = (name.removeprefix(folder) for folder in ("", f"{layout.tenant}-", "threads-"))
    topic = next((each for each in names if os.path.exists(layout.data_file(each, META))), None)
    if kept.suffix != ".md" or topic is None:
        return tombstones
    key = topics.topic_key(topic)
    return [
        each for each in tombstones if topics.topic_key(str(each.line.get("thread_topic"))) == key
    ]


def _drop_vectors(path: Path, forgotten: Forgotten) -> None:
    """The others stay, so that a rebuild need not embed them again."""
    if path.is_file():
        with open(path, "rb") as lines, files.replacing(path, durable=False) as kept:
            for raw in lines:
                named = _ENTRY_ID.search(raw)
                if named and named[1].decode(errors="replace") not in forgotten.entry_ids:
                    kept.write(raw)


def scrubbed_monolith(layout: Layout, tombstones: list[Record]) -> dict[str, bytes]:
    """New contents for those of Watercooler's monolithic files that hold forgotten text."""
    tombstones = [tombstone for tombstone in tombstones if "thread_topic" in tombstone.line]
    entry_ids = Forgotten(tombstones).entry_ids
    touched = {
        topics.topic_key(str(tombstone.line.get("thread_topic"))) for tombstone in tombstones
    }
    whole = {
        topics.topic_key(str(s.line.get("thread_topic"))) for s in tombstones if not s.entry_id
    }

    def cleaned(raw: bytes) -> bytes:
        line = _json_object(raw)
        named = (line.get(key) for key in ("entry_id", "id", "source", "source_id"))
        if any(str(name).removeprefix("entry:") in entry_ids for name in named):
            return b""
        key = topics.topic_key(monolith.topic_of(line)) if line.get("type") == "thread" else None
        if key in whole:
            return b""
        has_summary = key in touched and line.get("summary")
        return records.encode(line | {"summary": ""}).encode() + b"\n" if has_summary else raw

    wanted = {}
    for path in layout.monolith if tombstones else ():
        data = files.read_if_present(path) or b""
        if (kept := b"".join(map(cleaned, data.splitlines(keepends=True)))) != data:
            wanted[path] = kept
    return wanted


def _scrubbed(data: bytes, forgotten: Forgotten, least_words: int = 1) -> bytes:
    lines = _without_blocks(data.splitlines(keepends=True), forgotten)
    return b"".join(_scrubbed_line(raw, forgotten, least_words) for raw in lines)


def _without_blocks(lines: list[bytes], forgotten: Forgotten) -> list[bytes]:
    """A forgotten entry in markdown goes whole, with any edit that was never taken in."""
    kept: list[bytes] = []
    start = None
    for raw in lines:
        text = raw.decode(errors="replace")
        start = len(kept) if syntax.ENTRY_LINE.fullmatch(text) else start
        kept.append(raw)
        if comment := syntax.ID_COMMENT.fullmatch(text):
            if start is not None and comment[1] in forgotten.entry_ids:
                del kept[start:]
            start = None
    return kept


def _scrubbed_line(raw: bytes, forgotten: Forgotten, least_words: int) -> bytes:
    # A torn JSON line cannot be parsed, but its ids come first.
    named = (found.decode(errors="replace") for found in _OWN_ID.findall(raw[:600]))
    if raw.startswith(b"{") and not forgotten.entry_ids.isdisjoint(named):
        return b""
    if line := _json_object(raw):
        cleaned = forgotten.without_prose(line)
        return raw if cleaned == line else records.encode(cleaned).encode() + b"\n"
    is_distinctive = len(raw.split()) >= least_words or len(raw.strip()) >= _DISTINCTIVE_BYTES
    return b"" if is_distinctive and forgotten.covers_line(raw.decode(errors="replace")) else raw


def _json_object(raw: bytes) -> records.Line:
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _is_abandoned(path: Path) -> bool:
    """A writer's temporary file lives for milliseconds."""
    try:
        return time.time() - path.stat().st_mtime > 5
    except OSError:
        return False


def log_repairs(
    found: Segments,
    forgotten: Forgotten,
    quarantined: Iterable[Quarantined],
) -> dict[str, bytes | None]:
    """The changes to a folder of segments that leave it with no damage and no forgotten text."""
    damaged = {item.path for item in quarantined if item.is_damage and item.is_kept}
    wanted: dict[str, bytes | None] = {path: None for path in found.others if path in damaged}
    for path in found.others if forgotten else ():
        data, held = (
            files.read_if_present(path) or b"",
            found.records.get(segment_pages.segment_of(path)),
        )
        if segments.is_archived(path):
            if _may_show_forgotten(path, data, forgotten):
                wanted[path] = None
        elif not (held and segment_pages.shows_only(data, held)):
            # A merge can leave a page that no longer fits its segment.
            lines = decoding.decode(data).splitlines()
            if any(forgotten.covers_line(line.removeprefix("> ")) for line in lines):
                wanted[path] = segment_pages.OPENING + segment_pages.render(held) if held else None
    return wanted | segments.repairs(found, forgotten.covers, damaged)


def _may_show_forgotten(archived: str, data: bytes, forgotten: Forgotten) -> bool:
    """An archived projection is deleted, not scrubbed: its records say all that it does."""
    has_derived_text = archived.endswith("facts.md") or _HAS_SUMMARY.search(data) is not None
    shows_entry = any(entry_id.encode() in data for entry_id in forgotten.entry_ids)
    return has_derived_text or shows_entry or forgotten.thread_until is not None
