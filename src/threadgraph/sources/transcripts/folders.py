"""The clients' own folders, all of which is private. Beside transcripts, only notes are read."""

import os
import re
from pathlib import Path

from threadgraph.domain import sources
from threadgraph.domain.sources import SourceEntry
from threadgraph.domain.turns import Notes
from threadgraph.results.reports import Skipped
from threadgraph.sources import json_values
from threadgraph.sources.reader import Batch
from threadgraph.sources.transcripts import words
from threadgraph.storage.mirror import files
from threadgraph.text import decoding
from threadgraph.values import ids, limits

_HOMES = "~/.claude ~/.codex ~/.cursor ~/.gemini $CLAUDE_CONFIG_DIR $CODEX_HOME $CURSOR_CONFIG_DIR"
_BY_NAME = re.compile(r"\.(?:claude|codex|cursor|gemini)|tool-(?:results|outputs)", re.IGNORECASE)
_NOTES = {"memory", "memories", "plans"}
_TRANSCRIPTS = ("*-*-*.jsonl", "sessions/*/*/*/rollout-*", "chats/session-*", "agent-transcripts")


def is_a_clients(folder: Path) -> bool:
    """Whether a folder is in a client's own, or in a copy of that. A worktree there is not."""
    named = filter(None, map(os.path.expandvars, _HOMES.split()))
    homes = {Path(os.path.realpath(os.path.expanduser(each))) for each in named}
    for each in (folder, *folder.parents):
        if each.parent.name == "worktrees":
            return False
        if each in homes or _BY_NAME.fullmatch(each.name) or each.match("projects/-*"):
            return True
        is_for_notes = each.name in (*_NOTES, "agent-tools")
        if is_for_notes and any(any(each.parent.glob(pattern)) for pattern in _TRANSCRIPTS):
            return True
    return False


def read_notes(path: Path, *, is_named: bool) -> Batch:
    """A page that the user names is read wherever it lies. Each version of it is an entry."""
    if path.suffix.lower() != ".md" or not (is_named or _NOTES.intersection(path.parts)):
        return Batch(skipped=[Skipped(path=str(path), reason="is a coding agent's private file")])
    json_values.check_size(path.stat().st_size, limits.EXPORT_BYTES)
    text = limits.replace_unstorable(decoding.decode(files.read_if_present(path) or b""))
    name, body = f"{path.parent.name}/{path.name}", words.answered(text.replace("\r\n", "\n"))
    entry_id, instant = f"chat-{ids.digest(str(path), body)[:16]}", json_values.saved_at(path)
    entry = SourceEntry(
        entry_id=entry_id, instant=instant, agent="Agent", role="assistant", title="", body=body
    )
    topic = sources.topic_for(f"notes-{path.stem}", str(path))
    notes = Notes(kind=sources.CONVERSATION, ref=name, topic=topic, title="", entries=[entry])
    return Batch(sourced=[notes] if body else [])
