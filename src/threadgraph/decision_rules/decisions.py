"""Whether an entry records a decision: by its type, or under a heading or label that says so."""

import re

from threadgraph.domain import sources
from threadgraph.text import code_spans

_LABEL = (
    r"(?:the |final |key |our |design )?(?:decisions?(?: made| taken| outcome)?|decided|resolution)"
)
_STATED = re.compile(
    rf"^[ \t]*(?:#{{1,6}} +[*_]*{_LABEL}[*_]*(?:[ \t]*[:—–-][ \t]*|[ \t]*\r?$)"
    rf"|(?:[-*+] +)?[*_]*{_LABEL}(?:[*_]*[ \t]*:[*_]*|[.]?\*\*[ \t]*(?:[—–-] |\r?$)))\s*"
    r"(?P<text>(?s:.){1,600})",
    re.IGNORECASE | re.MULTILINE,
)
_UNDECIDED = re.compile(
    r"\W*(?:#|\d{3,4} ?(?:[x×] ?\d|p\b)|(?:tbd|todo|pending|none|n/a"
    r"|open(?! (?:the|an?|up|source)\b)|needed|required|deferred|undecided|not yet|to be)\b"
    r"(?! [a-z]+ (?:is|are|stays?|for)\b)|[^.\n]*\?)",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(r"\A---\n.*?\n---\n|<!--.*?-->|!\[[^\]\n]*\]\([^)\n]*\)", re.DOTALL)
_OPENING = re.compile(r"^#+ +(?:proposal|summary|abstract|context)\b.*\n", re.I | re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} .*\n?", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^)\n]{1,500}\)")
_MAY_STATE_ONE = ("note", "closure")


def stated_by(entry_type: str, title: str, body: str, source_kind: str | None) -> str | None:
    """The words in which an entry states a decision, or None if it states none."""
    if entry_type.lower() == "decision":
        return body
    is_eligible = entry_type.lower() in _MAY_STATE_ONE and source_kind in (
        None,
        sources.ISSUE,
        sources.PULL,
    )
    text = f"{title}\n\n{body}"
    if not is_eligible or not re.search("ecision|ecided|esolution", text, re.IGNORECASE):
        return None
    said = (found["text"] for found in _STATED.finditer(code_spans.without_fences(text)))
    return next(
        (each.partition("\n#")[0].strip() for each in said if not _UNDECIDED.match(each)), None
    )


def gist(body: str) -> str:
    """A decision's text from where it says what was decided, or else from its first prose."""
    text = _NOT_PROSE.sub("", code_spans.without_fences(body))
    if found := _STATED.search(text):
        text = found["text"].partition("\n#")[0].strip() or text
    elif opening := _OPENING.search(text):
        text = text[opening.end() :]
    return _LINK.sub(r"\1", _HEADING.sub("", text)).strip() or body
