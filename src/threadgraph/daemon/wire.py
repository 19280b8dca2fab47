"""Just enough of the Redis protocol to supervise the engine without importing a client."""

import socket


def ask(path: str, *words: str, timeout: float = 5.0) -> str:
    """The reply to one command whose reply is a status, an error or a single string."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(path)
        connection.sendall(" ".join(words).encode() + b"\r\n")
        with connection.makefile("rb") as replies:
            first = replies.readline()
            if not first:
                raise ConnectionResetError("the engine closed the connection")
            return (replies.read(int(first[1:])) if first[:1] == b"$" else first).decode().strip()


def info(path: str, section: str) -> dict[str, str]:
    return fields(ask(path, "INFO", section))


def fields(reply_to_info: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in reply_to_info.splitlines())
    return {name: value for name, _, value in pairs}
