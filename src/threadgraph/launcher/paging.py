"""Long output on a terminal. A runner has no terminal of its own, so its caller runs the pager."""

import os
import sys

waiting: list[bytes] = []
"""What the command that just ran has left for the pager."""


def command() -> str:
    """The pager's command. It is empty if the user wants no pager."""
    return os.environ.get("PAGER", "less").strip()


def take() -> bytes:
    text = b"".join(waiting)
    waiting.clear()
    return text


def show(text: bytes) -> None:
    import signal
    import subprocess

    # Ctrl-C is the pager's. A handler, unlike SIG_IGN, is not passed on to it.
    signal.signal(signal.SIGINT, lambda *_: None)
    environment = {"LESS": "FRX", "LV": "-c"} | os.environ
    done = subprocess.run(command(), shell=True, input=text, env=environment, check=False)
    if done.returncode in (126, 127):
        sys.stdout.buffer.write(text)
        sys.stdout.flush()
