"""Ids and digests."""

import hashlib
import json
import re

from ulid import ULID

from threadgraph.errors import InputError

# An entry that was typed without a date has an id that starts with 00.
ULID_SHAPE = r"0[0-9A-Z]{25}"
_USABLE = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.:-]{0,199}")


def new_id() -> str:
    return str(ULID())


def stable_id(instant: int, *content: object) -> str:
    """A ULID that every machine derives alike from the same content."""
    milliseconds = max(instant // 1000, 0).to_bytes(6)
    return str(ULID.from_bytes(milliseconds + bytes.fromhex(digest(*content))[:10]))


def is_undated(entry_id: str) -> bool:
    """Whether it is the stable id of an entry that stated no time."""
    return entry_id.startswith("0" * 10)


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]


def content_hash(title: str, body: str) -> str:
    """A hash of an entry's text, which shows when a summary or a vector is of an earlier one."""
    return hashlib.sha256(f"{title}\0{body}".encode()).hexdigest()[:24]


def is_usable(identifier: str) -> bool:
    """Whether an id is safe in an index and in a markdown comment."""
    return _USABLE.fullmatch(identifier) is not None


def check_own(kind: str, identifier: str) -> None:
    """Refuse an unusable id that a caller chose for a new entry or record."""
    if not is_usable(identifier) or identifier.startswith(f"{kind}:"):
        raise InputError(
            f"The {kind} id must be up to 200 characters of A-Z, a-z, 0-9, _ and -, such as a ULID."
        )


def spellings(entry_id: str) -> list[str]:
    """The stored ids that a typed one may mean: ULIDs are stored in upper case."""
    bare = entry_id.strip().removeprefix("entry:")
    return [each for each in dict.fromkeys([bare, bare.upper()]) if is_usable(each)]
