"""Reading files, and replacing them so that a crash leaves old or new."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from threadgraph.errors import MirrorError


def open_regular(path: str | Path) -> BinaryIO:
    """Refuses a device or a pipe, which a cloned link could point at and which never ends."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError(0, "Not a regular file")
    return open(path, "rb")


def read_if_present(path: str | Path) -> bytes | None:
    try:
        with open_regular(path) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


@contextlib.contextmanager
def translating_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MirrorError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextlib.contextmanager
def replacing(path: str | Path, *, durable: bool, locked: bool = False) -> Iterator[BinaryIO]:
    """`locked` says that the caller holds the file's lock, so a crash's leftover is replaced."""
    folder, name = os.path.split(os.path.abspath(path))
    temporary = f"{folder}/.tmp_{name}" + ("" if locked else f".{os.urandom(4).hex()}")
    with translating_errors(path):
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        try:
            with _created(temporary) as file:
                with contextlib.suppress(FileNotFoundError):
                    os.fchmod(file.fileno(), os.stat(path).st_mode & 0o777)
                yield file
                file.flush()
                # By the kernel's coarse clock, an edit just after this could have the same time.
                os.utime(file.fileno(), ns=(time.time_ns(),) * 2)
                if durable:
                    os.fsync(file.fileno())
            os.replace(temporary, path)
        except BaseException:
            with contextlib.suppress(OSError):
                os.unlink(temporary)
            raise
        if durable:
            _sync_folder(folder)


def write(path: str | Path, data: bytes, *, durable: bool = False, locked: bool = False) -> None:
    with replacing(path, durable=durable, locked=locked) as file:
        file.write(data)


def write_or_remove(
    path: str | Path, data: bytes | None, *, durable: bool = False, locked: bool = False
) -> None:
    if data is not None:
        write(path, data, durable=durable, locked=locked)
    else:
        remove(path)


def write_if_missing(path: Path, data: bytes) -> None:
    if not path.exists():
        write(path, data)


def append(path: str | Path, data: bytes, *, durable: bool = True) -> None:
    """Add to the end of a file. After a failure it is as it was, unless the process died."""
    with translating_errors(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "ab", buffering=0, opener=_without_following_links) as file:
            size, rest = file.tell(), memoryview(data)
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(size)
                raise
            os.utime(file.fileno(), ns=(time.time_ns(),) * 2)
            if durable:
                os.fsync(file.fileno())


def remove(path: str | Path) -> None:
    with translating_errors(path), contextlib.suppress(FileNotFoundError):
        os.unlink(path)


def _created(path: str) -> BinaryIO:
    """What is in the way is a crash's leftover, or a link that must not be followed."""
    try:
        return open(path, "xb")
    except FileExistsError:
        os.unlink(path)
        return open(path, "xb")


def _without_following_links(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o666)


def _sync_folder(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some file systems cannot sync a folder.
        with contextlib.suppress(OSError):
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
