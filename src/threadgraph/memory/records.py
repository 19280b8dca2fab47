"""riptide's records."""

from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from threadgraph.domain.journal import content_id
from threadgraph.storage.mirror import json_array

_Item = TypeVar("_Item", bound=BaseModel)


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


def read_items(path: Path, model: type[_Item], noun: str) -> list[_Item]:
    """The items of one of riptide's files. `noun` says in an error what each should be."""
    try:
        return [model.model_validate(item) for item in json_array.read(path)]
    except ValidationError as error:
        raise json_array.DamagedError(path, 1, f"holds an item that is not {noun}") from error


def _typed(kind: MemoryType, text: str, **metadata: Any) -> MemoryRecord:
    return MemoryRecord(
        id=content_id(kind.value, text), text=text, metadata={"type": kind.value, **metadata}
    )
