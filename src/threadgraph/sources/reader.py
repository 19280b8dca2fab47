"""What a reader of one format offers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from threadgraph.domain.records import Record
from threadgraph.domain.sources import SourceThread
from threadgraph.domain.union import Log
from threadgraph.results.reports import Skipped
from threadgraph.sources import json_values
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.text import decoding

# Inside a string the closing quote would be escaped, so quoted JSON has no keys.
_KEY = re.compile(r'"(\w+)"\s*:')
_OPENING_BYTES = 256 * 1024


@dataclass
class Batch:
    threads: list[Snapshot] = field(default_factory=list)
    """The threads of another store, as its files have them."""
    sourced: list[SourceThread] = field(default_factory=list)
    """The threads that were made from any other format."""
    journal: list[Record] = field(default_factory=list)
    problems: list[Quarantined] = field(default_factory=list)
    """What could not be read. Each is named in the report."""
    skipped: list[Skipped] = field(default_factory=list)
    """What is left out on purpose."""


@dataclass(frozen=True, kw_only=True)
class Context:
    tenant: str
    known: Log
    """The tenant's journal, whose ids are taken."""
    person: str
    """Who wrote a transcript's prompts."""
    remotes: Sequence[str]
    """The remotes of the code's repository, as owner/name."""
    left_alone: Collection[Path]
    """This store, and the documents that it reads in place."""


class Preview:
    """The start of a file, by which a reader recognises its format."""

    def __init__(self, path: Path) -> None:
        with json_values.opened(path) as file:
            self.opening = decoding.decode(file.read(_OPENING_BYTES)).lstrip()

    def has_keys(self, *wanted: str) -> bool:
        """Whether it is JSON that has each of these near its start. `a|b` is either."""
        return all(not self._keys.isdisjoint(each.split("|")) for each in wanted)

    @cached_property
    def _keys(self) -> set[str]:
        return set(_KEY.findall(self.opening)) if re.match(r"[\[\s]*\{", self.opening) else set()


class Reader(Protocol):
    """A module or an object that reads one format, and changes nothing."""

    def recognises(self, preview: Preview) -> bool: ...

    def read(self, path: Path, context: Context) -> Batch: ...
