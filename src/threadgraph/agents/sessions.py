"""What the hooks remember of a conversation between calls. It lies beside the private mirror."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from threadgraph.storage.mirror import files, private
from threadgraph.storage.sync.store import Store
from threadgraph.values import ids

_KEPT_SECONDS = 30 * 86_400


@dataclass
class Session:
    agent: str
    ref: str
    is_briefed: bool = False
    shown: list[str] = field(default_factory=list)
    """The ids of the items that the agent has been given."""
    unchecked: list[str] = field(default_factory=list)
    """The edited files whose findings the agent has not been given yet."""
    warned: list[str] = field(default_factory=list)
    """The commits that it was told an edit goes against."""
    last_reset: float = 0
    question: str = ""
    """A prompt that context is owed for, in a client that takes none with the prompt."""
    prompts: dict[str, int] = field(default_factory=dict)
    """How often each prompt was given, by its digest."""
    prompt: str = ""
    """The name of the last prompt."""
    last_answer: str = ""
    """The digest of the last answer to that prompt."""
    files: list[str] = field(default_factory=list)
    turn_began: float = 0
    shell_ended: float = 0
    transcript_size: int | None = None
    """How much of the client's transcript has been read."""
    unsaved: list[dict[str, Any]] = field(default_factory=list)
    """Entries that are not yet in the private mirror."""


def path_of(store: Store, agent: str, ref: str) -> Path:
    return _folder(store) / f"{ids.digest(agent, ref)[:24]}.json"


@contextlib.contextmanager
def editing(store: Store, path: Path, new: Session | None = None) -> Iterator[Session]:
    """Calls for one conversation can overlap, so it is locked. An error saves nothing."""
    # A few locks serve all conversations, so that none has to be cleaned up.
    with store.locks.task(f"conversations {path.name[0]}"):
        before = files.read_if_present(path)
        session = _parsed(before) or new or Session("", "")
        unsaved = list(session.unsaved)
        yield session
        if session.ref and (after := json.dumps(asdict(session)).encode()) != before:
            private.prepare_folder(path.parent.parent)
            files.write(path, after, durable=len(session.unsaved) > len(unsaved), locked=True)


def left_unsaved(store: Store) -> list[Path]:
    """The sessions in which a killed hook left a turn unsaved. Old sessions are removed."""
    found = []
    for path in _folder(store).glob("[!.]*.json"):
        with contextlib.suppress(OSError):
            age, session = time.time() - path.stat().st_mtime, _parsed(path.read_bytes())
            if session and session.unsaved:
                found.append(path)
            elif age > _KEPT_SECONDS:
                path.unlink()
    return found


def _folder(store: Store) -> Path:
    return store.layout.private_folders()[0] / "sessions"


def _parsed(data: bytes | None) -> Session | None:
    try:
        return Session(**json.loads(data or b""))
    except (ValueError, TypeError):
        return None
