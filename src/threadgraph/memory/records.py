"""riptide's records."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict

from threadgraph.domain.journal import content_id


class MemoryType(StrEnum):
    WORKING = "working"
    EPISODIC = "episodic"
    SEMANTIC = "semantic"
    PROCEDURAL = "procedural"


class MemoryRecord(BaseModel):
    # Keys that another version wrote survive a rewrite of the file.
    model_config = ConfigDict(extra="allow")

    id: str
    text: str
    metadata: dict[str, Any] = {}
    embedding: list[float] | None = None


class RetrievedItem(BaseModel):
    record: MemoryRecord
    score: float


def lesson_record(
    text: str, *, task: str = "", success: bool | None = None, tags: list[str] | None = None
) -> MemoryRecord:
    """A procedural record, whose id comes from its text.

    Args:
        text: The lesson.
        task: What it was learnt from.
        success: Whether that task succeeded.
        tags: Words to find it by.
    """
    return _typed(MemoryType.PROCEDURAL, text, task=task, success=success, tags=tags or [])


def fact_record(text: str, *, source: str = "", tags: list[str] | None = None) -> MemoryRecord:
    """A semantic record, whose id comes from its text.

    Args:
        text: The fact.
        source: Where it comes from.
        tags: Words to find it by.
    """
    return _typed(MemoryType.SEMANTIC, text, source=source, tags=tags or [])


def is_a(record: MemoryRecord, kind: MemoryType) -> bool:
    return str(record.metadata.get("type")).strip().lower() == kind


def _typed(kind: MemoryType, text: str, **metadata: Any) -> MemoryRecord:
    return MemoryRecord(
        id=content_id(kind.value, text), text=text, metadata={"type": kind.value, **metadata}
    )
