"""The explorer's unsent text. A browser keeps its storage by port, and `ui` may change ports."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from threadgraph.errors import MirrorError
from threadgraph.storage.mirror import files, locks
from threadgraph.system import user_data
from threadgraph.system.filelock import FileLock
from threadgraph.values import ids, limits


class Draft(BaseModel):
    id: str = Field(max_length=100)
    """The id that the entry will get. Each wording has its own, so it is also the version."""
    topic: str = ""
    entry_type: str = ""
    title: str = ""
    body: str = ""
    replaces: dict[str, Literal["supersedes", "amends"]] = {}


class Drafts(BaseModel):
    drafts: dict[str, Draft] = {}
    """Each by the id of the node that it answers, or by "new"."""


class DraftFile:
    """One user's drafts for one tenant of one store. They are outside the project and git."""

    def __init__(self, threads_dir: Path, tenant: str) -> None:
        self._path = user_data.folder("drafts") / f"{ids.digest(str(threads_dir), tenant)}.json"

    def read(self) -> Drafts:
        try:
            return Drafts.model_validate_json(files.read_if_present(self._path) or b"{}")
        except (OSError, ValidationError) as error:
            raise MirrorError(f"Cannot read the drafts in {self._path}. Move it away.") from error

    def save(self, name: str, draft: Draft | None, *, base: str | None) -> Drafts:
        """Replace or remove a draft, unless another tab has changed it since the version `base`."""
        limits.check_short("name", name)
        with files.translating_errors(self._path):
            user_data.create(self._path.parent)
            with FileLock(self._path.parent) as lock:
                locks.wait_for(lock, str(self._path))
                kept = self.read()
                if name in kept.drafts and kept.drafts[name].id != base:
                    return kept
                kept.drafts.pop(name, None)
                if draft:
                    kept.drafts[name] = draft
                data = kept.model_dump_json().encode() if kept.drafts else None
                files.write_or_remove(self._path, data, durable=True, locked=True)
                return kept
