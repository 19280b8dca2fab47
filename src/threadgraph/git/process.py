"""Running git. Our own questions are shielded from the user's settings, and never go online."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO

from threadgraph.errors import GitError

# Git sets these inside its hooks, where they would send us to the wrong repository or index.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_PLAIN_SETTINGS = (
    "color.diff=false",
    "color.grep=false",
    "core.quotePath=false",
    "diff.ignoreSubmodules=dirty",
    f"diff.orderFile={os.devnull}",
    "diff.relative=false",
    "grep.column=false",
    "grep.lineNumber=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "submodule.recurse=false",
)
_PLAIN_OPTIONS = [word for setting in _PLAIN_SETTINGS for word in ("-c", setting)]
# Left alone, a long command keeps the whole of each pack in memory.
_LEAN_OPTIONS = ("-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=64m")
# With no protocol allowed, a partial clone cannot download what it lacks.
_PLAIN_ENVIRONMENT = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": ""}
_LONGEST_EXPLANATION = 4000


def run(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    globs: bool = False,
    or_none: bool = False,
    environment: Mapping[str, str] | None = None,
) -> str:
    """The output, without its last line end.

    Args:
        folder: Where to run it.
        *arguments: The command and its arguments.
        stdin: Its input.
        globs: Paths are patterns, and not literal.
        or_none: The exit code 1 means that nothing was found, and gives an empty text.
        environment: More variables.
    """
    done = _call(folder, arguments, stdin, _PLAIN_OPTIONS, {**_plain(globs), **(environment or {})})
    return "" if or_none and done.returncode == 1 else _output(folder, arguments, done)


def holds(folder: Path, *arguments: str, globs: bool = False) -> bool:
    """The answer of a command that says yes or no by its exit code."""
    done = _call(folder, arguments, "", _PLAIN_OPTIONS, _plain(globs))
    if done.returncode != 1:
        _output(folder, arguments, done)
    return done.returncode == 0


def fields(
    folder: Path,
    *arguments: str,
    stdin: str = "",
    separator: bytes = b"\0",
    globs: bool = False,
    environment: Mapping[str, str] | None = None,
) -> Generator[str, None, None]:
    """The parts of the output between its separators, while git writes it."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        with _started(
            folder, arguments, given, {**_plain(globs), **(environment or {})}
        ) as process:
            assert process.stdout is not None
            rest = b""
            while chunk := os.read(process.stdout.fileno(), 1 << 20):
                *whole, rest = (rest + chunk).split(separator)
                yield from (each.decode(errors="replace") for each in whole)
        if rest:
            yield rest.decode(errors="replace")


@contextlib.contextmanager
def dialogue(folder: Path, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The input and output of a command that answers each line. Raise EOFError if it stops."""
    with _started(folder, arguments, subprocess.PIPE, _plain(globs=False)) as process:
        assert process.stdin is not None and process.stdout is not None
        with contextlib.suppress(EOFError):
            yield process.stdin, process.stdout


@contextlib.contextmanager
def _started(
    folder: Path, arguments: Sequence[str], stdin: IO[bytes] | int, variables: Mapping[str, str]
) -> Iterator["subprocess.Popen[bytes]"]:
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                ["git", *_PLAIN_OPTIONS, *_LEAN_OPTIONS, *arguments],
                cwd=folder,
                env=_environment(variables),
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except OSError as error:
            raise _cannot_run(error) from error
        with process:
            try:
                yield process
            except BaseException:
                process.kill()  # Or it would search on for a caller who has had enough.
                raise
        if process.returncode:
            errors.seek(0)
            raise _failure(folder, arguments, errors.read())


def run_as_user(
    folder: Path, *arguments: str, stdin: str = "", environment: Mapping[str, str] | None = None
) -> str:
    """For a command that runs hooks or reaches a remote, and so needs the user's own settings."""
    return _output(folder, arguments, _call(folder, arguments, stdin, [], environment or {}))


def _plain(globs: bool) -> dict[str, str]:
    return _PLAIN_ENVIRONMENT | {"GIT_LITERAL_PATHSPECS": "0" if globs else "1"}


def _environment(extra: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if key not in _REDIRECTIONS} | {**extra}


def _call(
    folder: Path, arguments: Sequence[str], stdin: str, options: list[str], extra: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", *options, *arguments],
            cwd=folder,
            env=_environment(extra),
            input=stdin.encode(),
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise _cannot_run(error) from error


def _output(
    folder: Path, arguments: Sequence[str], done: subprocess.CompletedProcess[bytes]
) -> str:
    if done.returncode:
        # A merge explains itself on stdout, where a listing leaves all that it had found.
        printed = done.stdout if len(done.stdout) < _LONGEST_EXPLANATION else b""
        raise _failure(folder, arguments, done.stderr + printed)
    return done.stdout.decode(errors="replace").removesuffix("\n")


def _failure(folder: Path, arguments: Sequence[str], said: bytes) -> GitError:
    command = next(word for word in arguments if word[0] != "-" and "=" not in word)
    cause = " ".join(said.decode(errors="replace").split())
    cause = cause or "it gave no reason, as when a hook refuses."
    return GitError(f"`git {command}` failed in {folder}: {cause}")


def _cannot_run(error: OSError) -> GitError:
    return GitError(f"Cannot run git: {error.strerror}. Install it.")
