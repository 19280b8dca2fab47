"""The log of hook calls, for `status`. The launcher imports this, so it uses nothing slow."""

import os
import time

FILE = "hooks.log"
_LARGEST = 1_000_000


def add(state: str, client: str, event: str, tokens: int = 0, problem: str = "") -> None:
    """A line has the time in seconds, then these, with tabs between."""
    path = os.path.join(state, FILE)
    fields = (int(time.time()), client, event, tokens, problem[:500])
    line = "\t".join(" ".join(str(each).split()) for each in fields)
    try:
        with open(
            os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW, 0o600), "ab"
        ) as log:
            log.write(f"{line}\n".encode(errors="replace"))
            if log.tell() > _LARGEST:
                os.replace(path, f"{path}.old")
    except OSError:
        pass  # A hook has nowhere else to say it.


def exists(state: "str | os.PathLike[str]") -> bool:
    return any(os.path.exists(os.path.join(state, name)) for name in (FILE, f"{FILE}.old"))


def rows(state: "str | os.PathLike[str]") -> list[tuple[int, str, str, int, str]]:
    found = []
    for name in (f"{FILE}.old", FILE):
        if os.path.isfile(path := os.path.join(state, name)):
            with open(path, encoding="utf-8", errors="replace") as log:
                found += [line.removesuffix("\n").split("\t") for line in log]
    whole = (row for row in found if len(row) == 5 and (row[0] + row[3]).isdecimal())
    return [(int(row[0]), row[1], row[2], int(row[3]), row[4]) for row in whole]
