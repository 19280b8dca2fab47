"""Writing an entry in the user's editor."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from threadgraph.cli import output
from threadgraph.cli.inputs import text_argument
from threadgraph.errors import InputError


def is_available() -> bool:
    return bool(_named()) or (sys.stdin is not None and sys.stdin.isatty())


@contextlib.contextmanager
def edited(start: str, *, has_title: bool = False) -> Iterator[str]:
    """Give the text that the user saved. If the block fails, the text stays in its file."""
    descriptor, path = tempfile.mkstemp(".md", "threadgraph-")
    with open(descriptor, "wb") as file:
        file.write(start.encode())
    try:
        command = f"{_named() or 'vi'} {shlex.quote(path)}"
        if status := subprocess.run(command, shell=True, check=False).returncode:
            raise InputError(f"The editor ended with the status {status}, so nothing was saved.")
        if not (text := text_argument(f"@{path}")).strip():
            raise InputError("The text is empty, so nothing was saved.")
        yield text if start.endswith("\n") else text.removesuffix("\n")
    except BaseException:
        with contextlib.suppress(OSError), open(path, "rb") as kept:
            if kept.read().strip() in (b"", start.encode().strip()):
                os.unlink(path)
            else:
                flags = f"--title TITLE --body @{path}" if has_title else f"--body @{path}"
                output.warn(f"Your text is kept in {path}. `{flags}` takes it from there.")
        raise
    os.unlink(path)


def _named() -> str:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
