"""A thread as markdown, in the form that Watercooler reads."""

import hashlib
import re
from typing import NamedTuple

from threadgraph.domain import topics
from threadgraph.domain.fold import EntryState, ThreadState
from threadgraph.storage.mirror.markdown_syntax import escape_body, quote_value

_STAMP_LINE = re.compile(rb"<!-- threadgraph: \d+ records, (\w+) -->\n")


class RenderStamp(NamedTuple):
    """Says which records a file was rendered from: the first `count`, if they give this digest."""

    records: int
    digest: str


def heading_of(topic: str) -> str:
    return f"{topic} — Thread"


def render(state: ThreadState) -> bytes:
    return stamped(state)[0]


def stamped(state: ThreadState) -> tuple[bytes, RenderStamp]:
    head = [f"# {heading_of(state.topic)}"]
    if state.title != topics.default_title(state.topic):
        head.append(_header("Title", state.title))
    head += [_header("Status", state.status), _header("Ball", state.ball)]
    head += [f"Topic: {state.topic}", _header("Created", state.created), ""]
    top, entries = "\n".join(head).encode(), "".join(map(_entry, state.entries)).encode()
    stamp = RenderStamp(len(state.shown), _digest(top + entries))
    comment = f"<!-- threadgraph: {stamp.records} records, {stamp.digest} -->\n"
    return top + comment.encode() + entries, stamp


def was_edited(data: bytes) -> bool:
    """Whether a file that we rendered no longer fits its stamp. A merged one has several."""
    stamps = _STAMP_LINE.findall(data)
    return len(stamps) == 1 and stamps[0].decode() != _digest(_STAMP_LINE.sub(b"", data))


def _digest(unstamped: bytes) -> str:
    return hashlib.sha256(unstamped).hexdigest()[:12]


def _entry(entry: EntryState) -> str:
    fields = entry.fields
    agent = quote_value(fields["agent"]) or '""'
    return (
        f"\n---\nEntry: {agent} {fields['timestamp']}\n"
        f"{_header('Role', fields['role'])}\n"
        f"{_header('Type', fields['entry_type'])}\n"
        f"{_header('Title', entry.title)}\n\n"
        f"{escape_body(entry.body)}\n\n"
        f"<!-- Entry-ID: {entry.entry_id} -->\n"
    )


def _header(key: str, value: str) -> str:
    return f"{key}: {quote_value(value)}" if value else f"{key}:"
