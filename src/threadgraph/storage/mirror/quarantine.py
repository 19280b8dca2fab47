"""Text that could not be taken in, kept in `_set-aside/` for a person to look at."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from threadgraph.results.reports import SetAside
from threadgraph.storage.mirror import files
from threadgraph.storage.mirror.layout import Layout
from threadgraph.values import limits

TOO_DEEP = f"is nested deeper than the limit of {limits.JSON_DEPTH} levels"
UNSTORABLE = "held a NUL or lone surrogate, replaced by U+FFFD"
UNDATED = "has a timestamp that is ambiguous or no time, so it is dated 1970"


@dataclass(frozen=True, slots=True)
class Quarantined:
    path: str
    line: int
    reason: str
    data: bytes | None = b""
    """What to keep. None is the whole file, and nothing is kept of one that cannot be read."""
    is_damage: bool = False

    @property
    def is_kept(self) -> bool:
        return self.data != b""


def damage(path: str, line: int, reason: str, data: bytes | None = b"") -> Quarantined:
    return Quarantined(path, line, reason, data, is_damage=True)


def place_for(layout: Layout, item: Quarantined) -> Path:
    """The copy is named by its content, so that keeping it again adds nothing."""
    if item.data is None:
        with open(item.path, "rb") as source:
            digest = hashlib.file_digest(source, "sha256")
    else:
        digest = hashlib.sha256(item.data)
    stem, extension = os.path.splitext(layout.relative(item.path))
    name = "-".join(stem.split("/")[-2:]).encode()[-150:].decode(errors="ignore")
    return layout.set_aside / f"{name}.{digest.hexdigest()[:10]}{extension}"


def keep(layout: Layout, item: Quarantined) -> Path | None:
    if not item.is_kept:
        return None
    if not (kept := place_for(layout, item)).exists():
        files.write_if_missing(layout.set_aside / ".gitignore", b"*\n")
        with files.replacing(kept, durable=True) as copy:
            if item.data is None:
                with open(item.path, "rb") as source:
                    shutil.copyfileobj(source, copy)
            else:
                copy.write(item.data)
    return kept


def set_aside(layout: Layout, item: Quarantined, *, dry_run: bool = False) -> SetAside:
    return describe(layout, item, None if dry_run else keep(layout, item))


def describe(layout: Layout, item: Quarantined, kept: Path | None) -> SetAside:
    return SetAside(
        file=layout.relative(item.path),
        line=item.line,
        reason=item.reason,
        kept_in=layout.relative(kept) if kept else None,
        is_damage=item.is_damage,
    )


def unreadable(path: str, error: OSError) -> Quarantined:
    return damage(path, 1, f"cannot be read ({error.strerror}) and was left as it is")
