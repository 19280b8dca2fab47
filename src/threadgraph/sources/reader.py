"""What a reader of one format offers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from threadgraph.domain.records import Record
from threadgraph.domain.union import Log
from threadgraph.storage.mirror.quarantine import Quarantined
from threadgraph.storage.mirror.snapshot import Snapshot


@dataclass
class Batch:
    threads: list[Snapshot] = field(default_factory=list)
    journal: list[Record] = field(default_factory=list)
    problems: list[Quarantined] = field(default_factory=list)
    """What could not be read. Each is named in the report."""


class Reader(Protocol):
    def recognises(self, path: Path) -> bool: ...

    def read(self, path: Path, tenant: str, known: Log) -> Batch:
        """It changes nothing. `known` is the tenant's journal, whose ids are taken."""
