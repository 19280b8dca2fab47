"""The lines of a message that credit people or point to other places, and say nothing."""

import re

from threadgraph.values import patterns

_POINTER = r"(?=\S*[#/@\d])\S++"
_TRAILER = patterns.lazy(
    # "Trade-off: ..." is prose, so a key must be of a usual kind, or its value a single word.
    r"(?!caused |followed |replaced |blocked )(?:[a-z]+[- ]){1,4}(?:by|id|url): .*"
    r"|(?:[a-z]+-){1,4}(?:to|with|from): .*|cc: .*"
    r"|(?:[a-z]+-){1,4}[a-z]+: \S+|(?:[a-z]+-){0,4}[a-z]+: [^<>\n]{1,60}<\S+@\S+>"
    r"|(?:clos|fix|resolv|ref|bug|issue|see|revert|pr\b|link|address|url|ticket)\w*(?: also| to)?:?"
    rf" +(?:{_POINTER}(?: +and\b)? *+)++|\[\w{{1,20}}\]:? +(?:\S+://|<)\S+|\[(?:skip ci|ci skip)\]"
    r"|This reverts commit.*|changes made to [0-9a-f]{40}.*|\(cherry picked from.*|#? ?Conflicts:"
    r"|[* ]*Merge (?:pull request|(?:remote-tracking )?branch|tag|commit|[0-9a-f]{7}|\S+ into).*",
    re.IGNORECASE,
)
_LONGEST = 500
_CONFLICTS = patterns.lazy(r"^#? ?Conflicts:\r?\n(?:#?\s+\S+\r?\n?)*", re.MULTILINE)


def is_one(line: str) -> bool:
    return len(line) <= _LONGEST and _TRAILER.fullmatch(line.rstrip()) is not None


def removed_from(message: str) -> str:
    lines = _CONFLICTS.sub("", message).split("\n")
    return "\n".join(line for line in lines if not is_one(line)).strip()


def start(message: str) -> int:
    """Where the trailers at its end begin. The first line is never one."""
    end = len(message)
    while (at := message.rfind("\n", 0, end)) >= 0:
        if (line := message[at + 1 : end]).strip() and not is_one(line):
            break
        end = at
    return end
