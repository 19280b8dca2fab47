"""riptide's files: a JSON array of objects."""

import json
from collections.abc import Iterable
from pathlib import Path

from threadgraph.domain.records import Line
from threadgraph.errors import MirrorError
from threadgraph.storage.mirror import files, jsonl
from threadgraph.storage.mirror.quarantine import TOO_DEEP
from threadgraph.text import decoding
from threadgraph.values import limits


class DamagedError(MirrorError):
    def __init__(self, path: Path, line: int, reason: str) -> None:
        super().__init__(
            f"{path}:{line}: {reason}. It was left as it is: repair it or move it away."
        )
        self.line, self.reason = line, reason


def read(path: Path) -> list[Line]:
    """The items, or none for a missing or blank file. A damaged file is an error."""
    too_deep = DamagedError(path, 1, TOO_DEEP)
    try:
        text = decoding.decode(data := files.read_if_present(path) or b"")
        items = json.loads(text, strict=False) if text.strip() else []
    except OSError as error:
        raise DamagedError(path, 1, f"cannot be read ({error.strerror})") from error
    except ValueError as error:
        raise DamagedError(path, getattr(error, "lineno", 1), "is not valid JSON") from error
    except RecursionError:
        raise too_deep from None
    if first_bad_line := decoding.first_bad_line(data):
        raise DamagedError(path, first_bad_line, "is not valid UTF-8")
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise DamagedError(path, 1, "is not an array of objects")
    # An embedding is long and flat, and checking it would take most of the time.
    rest = [{key: value for key, value in item.items() if key != "embedding"} for item in items]
    if limits.depth_of(rest) > limits.JSON_DEPTH:
        raise too_deep
    return [item | jsonl.storable(each) for item, each in zip(items, rest, strict=True)]


def write(path: Path, items: Iterable[Line]) -> None:
    files.write(path, json.dumps(list(items), indent=2).encode(), durable=True)
