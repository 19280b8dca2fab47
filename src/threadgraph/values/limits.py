"""Limits on what a caller may send, checked before anything is written."""

import re

from threadgraph.errors import InputError, LimitError

BODY_BYTES = 1024 * 1024
TITLE_CHARACTERS = 1_000
TOPIC_BYTES = 200
QUERY_CHARACTERS = 10_000
LINE_BYTES = 16 * 1024 * 1024
JSON_DEPTH = 64
HTTP_BODY_BYTES = 8 * 1024 * 1024
DOCUMENT_BYTES = 8 * 1024 * 1024
EXPORT_BYTES = 256 * 1024 * 1024
"""The largest JSON export. Such a file is loaded whole."""
TRANSCRIPT_BYTES = 2 * 1024 * 1024 * 1024
COMMITS = 500_000
SOURCE_BYTES = 2 * 1024 * 1024
"""The largest file whose lines and definitions are followed."""
DIFF_LINES, PATCH_BYTES = 50_000, 16 * 1024 * 1024
"""The largest change that `check` reads."""
SHOWN_LINES, SHOWN_DIFF_LINES = 50_000, 2_000
"""The longest file, and the most of one diff, that the explorer shows."""
GIVEN_FACTS = 100
PATH_HOPS = 12
CYPHER_SECONDS = 10.0

# The engine's integers are 64 bits wide, and no store comes near this.
LARGEST_COUNT = 2**31
BRIEF_TOKENS = 1500
TENANT = re.compile(r"[A-Za-z0-9_-]{1,64}")
_VISIBLE = re.compile(r"[^\s\u00ad\u200b-\u200f\u2060\ufeff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def check_text(name: str, text: str) -> str:
    """Refuse the two kinds of character that neither the engine nor UTF-8 can hold."""
    if not isinstance(text, str):
        raise InputError(f"The {name} must be text, not {type(text).__name__}.")
    if found := _UNSTORABLE.search(text):
        what = "a NUL" if found[0] == "\x00" else "a lone surrogate (text that is not UTF-8)"
        raise InputError(
            f"The {name} holds {what} at character {found.start() + 1}. Remove it and try again."
        )
    return text


def replace_unstorable(text: str, replacement: str = "\ufffd") -> str:
    return _UNSTORABLE.sub(replacement, text)


def check_body(body: str, name: str = "body") -> str:
    if len(check_text(name, body).encode()) > BODY_BYTES:
        raise oversized_body(name)
    return body


def oversized_body(name: str) -> LimitError:
    return LimitError(f"The {name} is over the limit of 1 MiB. Split it into several entries.")


def check_short(name: str, text: str, most: int = TITLE_CHARACTERS) -> str:
    if len(check_text(name, text)) > most:
        raise LimitError(
            f"The {name} has {len(text):,} characters and the limit is {most:,}. Shorten it."
        )
    return text


def check_label(name: str, text: str) -> str:
    """Trim a status, ball, role, type or agent, and refuse one that is long or blank."""
    if not check_short(name, text).strip():
        raise InputError(f"The {name} is blank. Give it a value or leave it out.")
    return text.strip()


def is_blank(text: str) -> bool:
    """Whether nothing of it would show: it has only white space and characters of no width."""
    return not _VISIBLE.search(text)


def check_words(title: str, body: str) -> None:
    if is_blank(check_text("title", title) + check_text("body", body)):
        raise InputError("The entry is blank. Give it a title or a body.")


def check_query(query: str) -> str:
    return check_short("query", query, QUERY_CHARACTERS)


def check_tenant(tenant: str) -> str:
    if not TENANT.fullmatch(tenant):
        raise InputError(
            f"{tenant[:80]!r} is not a valid tenant. "
            "The limit is 1 to 64 characters of A-Z, a-z, 0-9, _ and -."
        )
    return tenant


def check_count(name: str, count: int, *, least: int = 1) -> int:
    if count < least:
        raise InputError(f"The {name} must be at least {least}, not {count}.")
    return min(count, LARGEST_COUNT)


def check_limit(limit: int | None) -> int | None:
    """Check the most results that a caller wants. None means all of them."""
    return None if limit is None else check_count("limit", limit)


def depth_of(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            child
            for item in containers
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
