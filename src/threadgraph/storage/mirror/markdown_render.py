"""A thread as markdown, in the form that Watercooler reads."""

from typing import NamedTuple

from threadgraph.domain.fold import EntryState, ThreadState
from threadgraph.storage.mirror.markdown_syntax import escape_body, quote_value
from threadgraph.text import stamps
from threadgraph.values import times, topics


class RenderStamp(NamedTuple):
    """Says which records a file was rendered from: the first so many, if they give this digest."""

    records: int
    digest: str


def heading_of(topic: str) -> str:
    return f"{topic} — Thread"


def render(state: ThreadState, *, exact_times: bool = False) -> bytes:
    """The first release wrote `exact_times`, and its files still count as ours."""
    return stamped(state, exact_times=exact_times)[0]


def is_rendering(data: bytes, state: ThreadState) -> bool:
    return data == render(state) or data == render(state, exact_times=True)


def has_stamp(state: ThreadState, stamp: RenderStamp) -> bool:
    return any(stamped(state, exact_times=exact)[1] == stamp for exact in (False, True))


def stamped(
    state: ThreadState, *, exact_times: bool = False, earlier: bytes = b""
) -> tuple[bytes, RenderStamp]:
    """`earlier` is the rendering of the state's prefix, whose entries are kept as they are."""
    time_of = str if exact_times else _to_the_second
    head = [f"# {heading_of(state.topic)}"]
    if state.title != topics.default_title(state.topic):
        head.append(_header("Title", state.title))
    head += [_header("Status", state.status), _header("Ball", state.ball)]
    head += [f"Topic: {state.topic}", _header("Created", time_of(state.created)), ""]
    top, old_stamp = "\n".join(head).encode(), stamps.LINE.search(earlier)
    kept = memoryview(earlier)[old_stamp.end() if old_stamp else 0 :]
    new = "".join(_entry(e, time_of(e.fields["timestamp"])) for e in state.entries).encode()
    stamp = RenderStamp(state.shown_count, stamps.digest(top, kept, new))
    comment = f"<!-- threadgraph: {stamp.records} records, {stamp.digest} -->\n"
    return b"".join([top, comment.encode(), kept, new]), stamp


def _to_the_second(timestamp: str) -> str:
    """Drop the fraction of a second. Another tool's `created` may be any text, and stays."""
    return times.to_the_second(timestamp) if times.STANDARD.fullmatch(timestamp) else timestamp


def _entry(entry: EntryState, timestamp: str) -> str:
    fields = entry.fields
    agent = quote_value(fields["agent"]) or '""'
    return (
        f"\n---\nEntry: {agent} {timestamp}\n"
        f"{_header('Role', fields['role'])}\n"
        f"{_header('Type', fields['entry_type'])}\n"
        f"{_header('Title', entry.title)}\n\n"
        f"{escape_body(entry.body)}\n\n"
        f"<!-- Entry-ID: {entry.entry_id} -->\n"
    )


def _header(key: str, value: str) -> str:
    return f"{key}: {quote_value(value)}" if value else f"{key}:"
