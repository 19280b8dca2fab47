"""The lines that give a thread's markdown its structure, and escaping text that resembles them."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from threadgraph.domain import lines as record_lines
from threadgraph.storage.mirror import conflicts
from threadgraph.values import times

ENTRY_LINE = re.compile(r"\s*entry:(.*)", re.IGNORECASE | re.DOTALL)
ID_COMMENT = re.compile(r"\s*<!--\s*entry-id:\s*([\w.:-]+?)\s*-->\s*", re.IGNORECASE | re.ASCII)
ENTRY_KEY = re.compile(
    r"\s*(role|type|title|index(?=:\s*[0-9]{1,9}\s*$)):(.*)", re.IGNORECASE | re.DOTALL
)
STAMP = re.compile(r"\s*<!-- threadgraph: (\d{1,9}) records, (\w+) -->\s*", re.IGNORECASE)
FENCE = re.compile(r"\s*(`{3,}|~{3,})")

_LOOK_ALIKE = re.compile(r"\\*(?:\s*(?:entry:|```|~~~)|<{7}|>{7}|\|{7})", re.IGNORECASE)
_SIGNS_OF_LOOK_ALIKES = ("entry:", "```", "~~~", "<" * 7, ">" * 7, "|" * 7)
_OUR_COMMENT = r"(?=\\*\s*(?:entry-id|threadgraph):)"
_COMMENT_TO_ESCAPE = re.compile(f"<!--{_OUR_COMMENT}", re.IGNORECASE)
_ESCAPED_COMMENT = re.compile(rf"<!--\\{_OUR_COMMENT}", re.IGNORECASE)
_CONTROL = re.compile(r"[\x07\x08\x0e\x0f\x1b\x90-\x9f]")
_REFERENCE = re.compile(r"&#x(0*)(0[78EF]|1B|9[0-9A-F]);")
_UNFIT_FOR_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]|<(?=!--)")
_LONGEST_DATE_IN_WORDS, _LONGEST_DATE = 6, 64
_YEAR = re.compile(r"\d{4}")
_MONTH_AND_DAY = re.compile(
    r"\d\D+\d+\D+\d|\d{8}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE
)
# Each length of fence can cost a search to the end of the text, so longer ones count as this.
_LONGEST_FENCE = 24


def is_rule(line: str) -> bool:
    return line.strip() == "---"


def precedes_a_key(lines: Sequence[str], at: int) -> bool:
    following = (lines[later] for later in range(at + 1, len(lines)))
    return ENTRY_KEY.fullmatch(next(filter(str.strip, following), "")) is not None


def split_entry_line(rest: str) -> tuple[str, str | None]:
    """What follows `Entry:`, as an agent and a timestamp in the standard form, if it has one."""
    rest = rest.strip()
    if not _may_end_in_a_date(rest):
        return rest, None
    agent, _, last = rest.rpartition(" ")
    if times.STANDARD.fullmatch(last) and times.parse(last) is not None:
        return agent.strip(), last
    for count in range(_LONGEST_DATE_IN_WORDS, 0, -1):
        agent, *date = rest.rsplit(None, count) or [""]
        if len(date) == count and (timestamp := record_lines.standard_timestamp(" ".join(date))):
            return agent, timestamp
    return rest, None


def _may_end_in_a_date(text: str) -> bool:
    """A rough test for a date. Escaping uses it, as the parser is slow and may change."""
    end = text.rstrip()[-_LONGEST_DATE:]
    return bool(_YEAR.search(end) and _MONTH_AND_DAY.search(end))


def closing_fence(lines: Sequence[str], opening: int, stops: Callable[[int], bool]) -> int | None:
    """Where the fence that opens at a line closes, unless a line that `stops` it comes first."""
    marks = lines[opening].lstrip()
    marks = marks[: len(marks) - len(marks.lstrip(marks[0]))][:_LONGEST_FENCE]
    for at in range(opening + 1, len(lines)):
        if lines[at].lstrip().startswith(marks):
            return at
        if stops(at):
            break
    return None


def escape_body(body: str) -> str:
    """Put a backslash before each line that would be read as structure, and spell out escape codes.

    A control character becomes a reference such as `&#x1B;`. A body's own such text gains a zero.
    """
    body = _CONTROL.sub(
        lambda found: f"&#x{ord(found[0]):02X};", _REFERENCE.sub(r"&#x0\1\2;", body)
    )
    body = _COMMENT_TO_ESCAPE.sub(r"<!--\\", body)
    if not any(map(body.lower().__contains__, _SIGNS_OF_LOOK_ALIKES)):
        return body
    lines = body.splitlines(keepends=True)
    escaped, fence_end, previous = [], -1, ""
    for at, line in enumerate(lines):
        is_misread = False
        if not _LOOK_ALIKE.match(line):
            pass
        elif line.startswith("\\") or conflicts.EDGE.match(line):
            is_misread = True
        elif at > fence_end and FENCE.match(line):
            closing = closing_fence(lines, at, lambda _: False)
            is_misread, fence_end = closing is None, closing or fence_end
        elif at > fence_end and (entry := ENTRY_LINE.fullmatch(line)):
            is_misread = (
                is_rule(previous) or precedes_a_key(lines, at) or _may_end_in_a_date(entry[1])
            )
        escaped.append(f"\\{line}" if is_misread else line)
        previous = line if line.strip() else previous
    return "".join(escaped)


def unescape_line(line: str) -> str:
    if line.startswith("\\") and _LOOK_ALIKE.match(line):
        line = line[1:]
    return line


def unescape_body(body: str) -> str:
    if "\\" in body:
        lines = map(unescape_line, body.splitlines(keepends=True))
        body = _ESCAPED_COMMENT.sub("<!--", "".join(lines))
    return _REFERENCE.sub(lambda r: f"&#x{r[1][1:]}{r[2]};" if r[1] else chr(int(r[2], 16)), body)


@lru_cache(maxsize=1024)
def quote_value(value: str) -> str:
    """A header's value. One that cannot stand on a line as it is becomes a JSON string."""
    if not _needs_quotes(value):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNFIT_FOR_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def unquote_value(text: str) -> str:
    inner = _as_json_string(text)
    return inner if inner is not None and (not inner or _needs_quotes(inner)) else text


def _needs_quotes(value: str) -> bool:
    if value != value.strip() or _UNFIT_FOR_A_LINE.search(value):
        return True
    inner = _as_json_string(value)
    return inner is not None and (inner == "" or _needs_quotes(inner))


def _as_json_string(text: str) -> str | None:
    try:
        return str(json.loads(text)) if text.startswith('"') else None
    except ValueError:
        return None
