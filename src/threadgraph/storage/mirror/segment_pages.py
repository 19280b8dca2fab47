"""A segment's markdown page, which shows its records to a reviewer. It is never read back."""

from collections.abc import Iterable

from threadgraph.domain import journal, records
from threadgraph.domain.records import Record
from threadgraph.text.controls import inert
from threadgraph.values import times

OPENING = (
    b"<!-- A copy of the .jsonl beside it, for review. An edit here changes nothing: "
    b"edit the thread's own markdown. -->\n"
)
_EVENT_FIELDS = ("relation", "target", "alias", "entity", "claims", "value", "summary")
_LONG = ("body", "summary")


def path_of(segment: str) -> str:
    return f"{segment.removesuffix('.jsonl')}.md"


def segment_of(page: str) -> str:
    return f"{page.removesuffix('.md')}.jsonl"


def render(found: Iterable[Record]) -> bytes:
    """A part for each record, so that a new one only adds to the end."""
    return b"".join(_framed(f"{text}\n") for record in found if (text := _text_of(record)))


def shows_only(page: bytes, held: Iterable[Record]) -> bool:
    return page.replace(_framed(""), b"") == OPENING + render(held)


def without(page: bytes, gone: Iterable[Record]) -> bytes | None:
    """The markdown less these records, or None if it does not show them as we would.

    Each leaves its frame behind, so that git can merge the removal of its neighbour.
    """
    for part in filter(None, (render([record]) for record in gone)):
        if part not in page:
            return None
        page = page.replace(part, _framed(""), 1)
    return page


def _framed(text: str) -> bytes:
    return f"\n<!-- prettier-ignore-start -->\n{inert(text)}<!-- prettier-ignore-end -->\n".encode()


def _text_of(record: Record) -> str:
    line, when = record.line, times.to_the_minute(record.line["timestamp"])
    if record.kind == records.ENTRY:
        author = ", ".join(filter(None, [line["agent"], line["role"]]))
        about = _inline(f"{line['entry_type']} by {author} · {when} · {record.entry_id}")
        return f"## {_inline(line['title']) or 'Untitled'}\n\n{about}\n\n{_quoted(line['body'])}\n"
    if record.kind == records.EPISODE:
        kind = "Lesson" if line["kind"] == journal.PROCEDURAL else "Episode"
        return f"## {kind}\n\n{when} · {record.id}\n\n{_quoted(line['text'])}\n"
    if record.kind == journal.EVIDENCE:
        claims = (_inline(" ".join(claim[:3])) for claim in journal.claims_in(record))
        return "\n".join(f"- Found in {_inline(line['source'])}: {claim}" for claim in claims)
    subject = f" of {_inline(record.entry_id)}" if record.entry_id else ""
    values = line["set"] if isinstance(line.get("set"), dict) else line
    shown = [name for name in values if values is not line or name in _EVENT_FIELDS]
    short = "; ".join(_inline(f"{name}: {values[name]}") for name in shown if name not in _LONG)
    heading = f"{when} · {_inline(record.kind)}{subject}" + (f" · {short}" if short else "")
    return "\n\n".join([heading, *(_quoted(str(values[n])) for n in shown if n in _LONG)]) + "\n"


def _inline(text: str) -> str:
    return " ".join(text.split()).replace("<", "&lt;")


def _quoted(text: str) -> str:
    """The text as a quotation, so that nothing in it can hide or pose as another record."""
    lines = text.replace("<!--", "&lt;!--").splitlines()
    return "\n".join(f"> {line}" if line else ">" for line in lines)
