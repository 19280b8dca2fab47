"""The private mirror: a JSONL file for each conversation, where git cannot commit it.

A file has the conversation's id, then its entries, their evidence, and the ids of forgotten ones.
"""

import json
import os
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from threadgraph.domain import journal, records, sources, turns
from threadgraph.domain.records import Line, Record
from threadgraph.domain.sources import SourceEntry, SourceThread
from threadgraph.domain.turns import Fingerprint
from threadgraph.errors import FormatError, MirrorError
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.text import extracts

_FORMAT = 1
_TITLE_LENGTH = 80


@dataclass
class Conversation:
    topic: str
    ref: str
    entries: dict[str, SourceEntry] = field(default_factory=dict)
    evidence: dict[str, Record] = field(default_factory=dict)
    forgotten: set[str] = field(default_factory=set)
    family: str = ""
    gone: dict[str, Fingerprint] = field(default_factory=dict)
    """The entries that were forgotten or shared, so that no other transcript brings them again."""

    def remove(self, entry_ids: Collection[str]) -> None:
        self.gone |= {k: turns.fingerprint(e) for k, e in self.entries.items() if k in entry_ids}
        self.entries = {key: e for key, e in self.entries.items() if key not in entry_ids}
        self.evidence = journal.without_sources(self.evidence, {f"entry:{e}" for e in entry_ids})

    def as_thread(self) -> SourceThread:
        """The title is made afresh, so that it goes when the first entry is forgotten."""
        entries = list(self.entries.values())
        title = extracts.shorten(entries[0].body, _TITLE_LENGTH) if entries else ""
        return SourceThread(
            kind=sources.CONVERSATION, ref=self.ref, topic=self.topic, title=title, entries=entries
        )

    def forget(self, entry_ids: set[str]) -> None:
        self.forgotten |= entry_ids
        self.remove(entry_ids)


def listed(layout: Layout) -> dict[str, Path]:
    """By thread key. A link can arrive with a clone, so none is followed."""
    found = (
        path for folder in reversed(layout.private_folders()) for path in folder.glob("[!.]*.jsonl")
    )
    return {path.stem: path for path in found if not _is_linked(path)}


def path_of(layout: Layout, key: str) -> Path:
    paths = [folder / f"{key}.jsonl" for folder in layout.private_folders()]
    return next((path for path in paths if path.is_file() and not _is_linked(path)), paths[0])


def read(path: Path) -> Conversation:
    try:
        with files.open_regular(path) as file:
            return _parse(path, (json.loads(raw) for raw in file if raw.strip()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise MirrorError(
            f"{path} cannot be read ({error!r}), and was left as it is. "
            "Repair it, or remove it and import its transcript again."
        ) from error


def write(path: Path, conversation: Conversation) -> None:
    prepare_folder(path.parent)
    with files.replacing(path, durable=True, locked=True) as file:
        file.writelines(f"{records.encode(line)}\n".encode() for line in _lines(conversation))


def prepare_folder(folder: Path) -> None:
    with files.translating_errors(folder):
        os.makedirs(folder.parent, mode=0o700, exist_ok=True)
    files.write_if_missing(folder.parent / ".gitignore", b"*\n")


def _is_linked(path: Path) -> bool:
    return any(each.is_symlink() for each in (path, *path.parents[:2]))


def _lines(conversation: Conversation) -> Iterator[Line]:
    header = {"format": _FORMAT, "topic": conversation.topic, "conversation": conversation.ref}
    yield header | {"family": conversation.family, "gone": conversation.gone}
    yield from ({"type": records.ENTRY, **asdict(each)} for each in conversation.entries.values())
    yield from (each.line for each in conversation.evidence.values())
    yield from ({"type": records.FORGET, "entry_id": e} for e in sorted(conversation.forgotten))


def _parse(path: Path, lines: Iterator[Line]) -> Conversation:
    header = next(lines)
    if header["format"] > _FORMAT:
        raise FormatError(f"{path} is in a newer format than this version reads. Upgrade it.")
    found = Conversation(header["topic"], header["conversation"], family=header.get("family", ""))
    found.gone = {key: Fingerprint(*each) for key, each in header.get("gone", {}).items()}
    for line in lines:
        if line["type"] == records.ENTRY:
            del line["type"]
            found.entries[line["entry_id"]] = SourceEntry(**line)
        elif line["type"] == records.FORGET:
            found.forgotten.add(line["entry_id"])
        else:
            found.evidence[line["id"]] = journal.event_from(line)
    return found
