"""Text that could not be taken in, kept where a person can look at it."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from threadgraph.mirror import files
from threadgraph.mirror.layout import Layout
from threadgraph.model import limits

TOO_DEEP = f"is nested deeper than the limit of {limits.JSON_DEPTH} levels"
UNSTORABLE = "held a NUL or lone surrogate, replaced by U+FFFD"
UNDATED = "has a timestamp that is ambiguous or no time, so it is dated 1970"


@dataclass(frozen=True, slots=True)
class Aside:
    path: str
    line: int
    reason: str
    data: bytes | None = b""
    """What to keep. None is the whole file, and nothing is kept of one that cannot be read."""
    is_damage: bool = False


def damage(path: str, line: int, reason: str, data: bytes | None = b"") -> Aside:
    return Aside(path, line, reason, data, is_damage=True)


def keep(layout: Layout, aside: Aside) -> Path | None:
    """The copy is named by its content, so that keeping it again adds nothing."""
    if aside.data == b"":
        return None
    if aside.data is None:
        with open(aside.path, "rb") as source:
            digest = hashlib.file_digest(source, "sha256")
    else:
        digest = hashlib.sha256(aside.data)
    stem, extension = os.path.splitext(layout.relative(aside.path))
    name = "-".join(stem.split("/")[-2:]).encode()[-150:].decode(errors="ignore")
    kept = layout.set_aside / f"{name}.{digest.hexdigest()[:10]}{extension}"
    if not kept.exists():
        files.write_if_missing(layout.set_aside / ".gitignore", b"*\n")
        with files.replacing(kept, durable=True) as copy:
            if aside.data is None:
                with open(aside.path, "rb") as source:
                    shutil.copyfileobj(source, copy)
            else:
                copy.write(aside.data)
    return kept
