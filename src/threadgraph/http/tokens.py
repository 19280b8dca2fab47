"""Bearer tokens. Only their hashes are kept, in a file outside both git and `.threadgraph/`."""

import contextlib
import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from threadgraph.daemon import control
from threadgraph.errors import InputError, NotFoundError
from threadgraph.git import index
from threadgraph.git.repository import repository_of
from threadgraph.results.nodes import Result
from threadgraph.storage.mirror import files, locks
from threadgraph.storage.mirror.layout import FileStat, stat_of
from threadgraph.system import user_data
from threadgraph.system.address import STATE_FOLDER
from threadgraph.system.filelock import FileLock
from threadgraph.text import decoding
from threadgraph.values import ids, limits, times

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}")


class Grant(Result):
    """Who a caller is and what it may do. Every caller may read its tenant."""

    name: str
    tenant: str
    write: bool = False
    cypher: bool = False
    code: bool = False


class IssuedToken(Grant):
    created: str


class NewToken(IssuedToken):
    token: str


class TokenList(Result):
    file: str
    tokens: list[IssuedToken]


class _HashedToken(IssuedToken):
    # A token is 256 random bits, so a slow or salted hash would add nothing.
    sha256: str = Field(pattern="^[0-9a-f]{64}$")


class _Contents(Result):
    tokens: list[_HashedToken]


class TokenFile:
    """One store's tokens. A change to the file is seen by the next call."""

    def __init__(self, threads_dir: Path, named: Path | None = None) -> None:
        self.is_named = named is not None
        self.path = (
            Path(os.path.realpath(os.path.expanduser(named))) if named else _usual(threads_dir)
        )
        self._note = threads_dir / STATE_FOLDER / "tokens-file"
        """This file holds the path of the store's usual tokens file, and moves with the store."""
        self._cached: tuple[FileStat, dict[str, _HashedToken]] = None, {}

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def check_not_left_behind(self) -> None:
        """A store that had tokens must not be served without them just because it has moved."""
        self._leave_note()
        before = os.fsdecode(files.read_if_present(self._note) or b"")
        if before and before != str(self.path) and not (self.is_named or self.exists()):
            raise InputError(
                f"This store has moved, and its tokens were in {before}. Copy that file to "
                f"{self.path}, or make a new token, or delete {self._note} to need none."
            )

    def grant_of(self, token: str) -> Grant | None:
        stored = self._by_hash().get(_hash(token))
        return Grant(**dict(stored)) if stored else None

    def listed(self) -> TokenList:
        tokens = [IssuedToken(**dict(stored)) for stored in self._by_hash().values()]
        return TokenList(file=str(self.path), tokens=tokens)

    def create(self, grant: Grant) -> NewToken:
        _check(grant)
        secret, created = f"tg_{secrets.token_urlsafe(32)}", times.to_text(times.now())
        with self._editing() as tokens:
            if any(token.name == grant.name for token in tokens):
                raise InputError(
                    f"A token is already named {grant.name}. Revoke it or choose another name."
                )
            tokens.append(_HashedToken(**dict(grant), created=created, sha256=_hash(secret)))
        return NewToken(**dict(grant), created=created, token=secret)

    def revoke(self, name: str) -> IssuedToken:
        found = next((token for token in self.listed().tokens if token.name == name), None)
        if found is None:
            raise NotFoundError(
                f"No token is named {name[:80]!r}. `threadgraph list-tokens` shows the names."
            )
        with self._editing() as tokens:
            tokens[:] = [token for token in tokens if token.name != name]
        return found

    def _by_hash(self) -> dict[str, _HashedToken]:
        if (stat := stat_of(self.path)) != self._cached[0]:
            self._cached = stat, {token.sha256: token for token in self._read()}
        return self._cached[1]

    def _read(self) -> list[_HashedToken]:
        try:
            text = decoding.decode(files.read_if_present(self.path) or b"")
            tokens = _Contents.model_validate_json(text).tokens if text.strip() else []
            for token in tokens:
                _check(token)
        except (OSError, ValidationError, InputError) as error:
            raise InputError(
                f"Cannot read {self.path}: {_cause(error)}. "
                "Restore it, or remove it and make new tokens."
            ) from error
        return tokens

    @contextlib.contextmanager
    def _editing(self) -> Iterator[list[_HashedToken]]:
        with files.translating_errors(self.path):
            if not self.is_named:
                user_data.create(self.path.parent)
            self._check_place()
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.path.parent) as lock:
                locks.wait_for(lock, str(self.path))
                contents = _Contents(tokens=self._read())
                yield contents.tokens
                if not self.exists():
                    self.path.touch(mode=0o600)
                data = contents.model_dump_json(indent=2).encode() + b"\n"
                files.write(self.path, data, durable=True)
        self._leave_note()

    def _leave_note(self) -> None:
        if self.exists() and not self.is_named:
            control.prepare_state_folder(self._note.parent)
            files.write(self._note, os.fsencode(self.path))

    def _check_place(self) -> None:
        if STATE_FOLDER in self.path.parts:
            raise InputError(
                f"{self.path} is inside {STATE_FOLDER}/, which may be deleted at any time. "
                "Choose another place for the tokens file."
            )
        repository = repository_of(self.path.parent)
        if repository and not index.ignores(repository, self.path):
            raise InputError(
                f"{self.path} would be committed to the git repository at {repository.root}. "
                "Choose a place outside it, or add the file to .gitignore."
            )


def _check(grant: Grant) -> None:
    if not _NAME.fullmatch(grant.name):
        raise InputError(
            f"{grant.name[:80]!r} is not a token name. Use up to 64 of A-Z, a-z, 0-9 and `_.@-`."
        )
    limits.check_tenant(grant.tenant)


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{fault['msg']} {'.'.join(map(str, fault['loc']))}".strip()
    return str(getattr(error, "strerror", error)).rstrip(".")


def _usual(threads_dir: Path) -> Path:
    return user_data.folder("tokens") / f"{ids.digest(str(threads_dir))}.json"


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
