"""Telling whether a line of markdown says anything that a thread's records do not."""

import re

from threadgraph.domain import fold, records
from threadgraph.storage.mirror import markdown_render
from threadgraph.storage.mirror import markdown_syntax as syntax
from threadgraph.storage.sync.ingestion import Ingest
from threadgraph.values import topics

ORIGINAL_TOPIC = "original_topic"
"""The thread's value for a `Topic:` line that differs from its file's name."""

_STRUCTURE = re.compile(
    r"---|(?:created|updated|index|- updated):[\d\sTZ:.+-]*|(?:role|type|title):", re.IGNORECASE
)
_HEADER = re.compile(r"(?:#|(?:role|type|title|status|ball|topic):)(.*)", re.IGNORECASE)


def comparable(text: str) -> str:
    """The text without what editors change unasked: line ends and outer white space."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


class KnownText:
    def __init__(self, ingest: Ingest) -> None:
        state = ingest.state
        self._forgotten = ingest.forgotten
        versions = [line for entry in state.entries for _, line in entry.versions()]
        self._lines = {_squeeze(each) for line in versions for each in line["body"].splitlines()}
        changes = [event.line["set"] for event in state.events if event.kind == records.STATE]
        values = [line[name] for line in versions for name in records.EDITABLE if name != "body"]
        values += [change.get(name, "") for change in changes for name in fold.STATE_FIELDS]
        values += [fold.DEFAULT_STATUS, fold.DEFAULT_BALL, topics.default_title(state.topic)]
        values += [state.topic, state.values.get(ORIGINAL_TOPIC, "")]
        self._values = {_squeeze(str(value)).casefold() for value in values}
        self._lines |= {_squeeze(each) for value in values for each in str(value).splitlines()}
        self._lines.add(f"# {markdown_render.heading_of(state.topic)}")

    def is_quoted(self, line: str) -> bool:
        return _squeeze(line) in self._lines

    def unknown_part(self, lines: list[str], *, was_typed: bool) -> str:
        """The lines, less forgotten ones, if any of them is new. Otherwise nothing.

        What was typed is new even if an entry has the same line, such as `LGTM`.
        """
        kept = [line for line in lines if not self._is_forgotten(line)]
        is_said_again = was_typed and any(self.is_quoted(e) for e in kept if re.search(r"\w", e))
        return "" if all(map(self._is_known, kept)) and not is_said_again else "".join(kept)

    def _is_forgotten(self, line: str) -> bool:
        if not self._forgotten or not line.strip():
            return False
        header = _HEADER.fullmatch(line.strip())
        value = syntax.unquote_value(header[1].strip()) if header else syntax.unescape_body(line)
        parts = [part for part in value.splitlines() if part.strip()]
        return self._forgotten.covers_line(line) or (
            bool(parts) and all(map(self._forgotten.covers_line, parts))
        )

    def _is_known(self, line: str) -> bool:
        text = _squeeze(line)
        if not text or text in self._lines or _squeeze(syntax.unescape_body(line)) in self._lines:
            return True
        if any(form.fullmatch(text) for form in (_STRUCTURE, syntax.ID_COMMENT, syntax.STAMP)):
            return True
        if header := _HEADER.fullmatch(text):
            return self._may_be_a_forgotten_label(text) or self._is_value(header[1])
        entry = syntax.ENTRY_LINE.fullmatch(text)
        agent, timestamp = syntax.split_entry_line(entry[1]) if entry else ("", None)
        return timestamp is not None and (bool(self._forgotten) or self._is_value(agent))

    def _may_be_a_forgotten_label(self, header: str) -> bool:
        """Whether it may be a forgotten role, type, status or ball. Those have no hash."""
        key, *words = header.lower().split()
        of_thread = ("status:", "ball:") if self._forgotten.thread_until is not None else ()
        return bool(self._forgotten) and key in ("role:", "type:", *of_thread) and len(words) < 4

    def _is_value(self, text: str) -> bool:
        return _squeeze(syntax.unquote_value(text.strip())).casefold() in self._values


def _squeeze(line: str) -> str:
    return " ".join(line.split())
