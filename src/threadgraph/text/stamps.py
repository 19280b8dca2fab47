"""The stamp in a thread's page: a comment with a digest of the rest, which shows a hand edit."""

import re

LINE = re.compile(rb"<!-- threadgraph: \d+ records, (\w+) -->\n")


def is_untouched(page: bytes) -> bool:
    """Whether it is byte for byte as we rendered it, and so holds nothing of anyone's own."""
    return len(LINE.findall(page)) == 1 and not was_edited(page)


def was_edited(page: bytes) -> bool:
    """Whether a page that we rendered no longer fits its stamp. A merged one has several."""
    stamps = LINE.findall(page)
    return len(stamps) == 1 and stamps[0].decode() != digest(LINE.sub(b"", page))


def digest(*unstamped: bytes | memoryview) -> str:
    import hashlib  # Every daemon imports this module, and few ever need it.

    hashed = hashlib.sha256()
    for part in unstamped:
        hashed.update(part)
    return hashed.hexdigest()[:12]
