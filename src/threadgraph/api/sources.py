"""The verbs that bring in what a team has already written."""

from pathlib import Path
from typing import Annotated

from threadgraph.api import settings
from threadgraph.api.base import Verbs
from threadgraph.api.verbs import FILE, LocalPath, verb
from threadgraph.domain.reports import ImportReport, InitReport, Sources
from threadgraph.sources import choosing, setup


class SourceVerbs(Verbs):
    @verb("local", "", "--dry-run")
    def init(self, *, yes: bool = True, dry_run: bool = False) -> InitReport:
        """Make the store, and read the repository's documents and history. It is safe to repeat.

        Args:
            yes: If false, it is a dry run. On a terminal, the command asks first.
            dry_run: Say what would happen, and change nothing.
        """
        if dry_run or not yes:
            return setup.plan(self._store, self._workspace.sources)
        report = setup.init(self._store, self._workspace.sources)
        self._workspace.models.fetched_embedder(required=False)
        return self._changed(report)

    @verb("local", "docs/decisions", "--git", command=False)
    def source_add(self, path: LocalPath = None, *, git: bool = False) -> Sources:
        """Read a file's or a folder's documents in place, or the history.

        Args:
            path: A file or a folder that git tracks.
            git: The commits.
        """
        self._catch_up()
        follower, place = self._workspace.sources, self._place(path)
        return self._changed(choosing.add(self._store, follower, place, git=git))

    @verb("local", "CHANGELOG.md", "--git", command=False)
    def source_remove(self, path: LocalPath = None, *, git: bool = False) -> Sources:
        """Stop reading a file, a folder or the history. The repository keeps its text.

        Args:
            path: A file or a folder.
            git: The commits.
        """
        self._catch_up()
        return choosing.remove(self._store, self._workspace.sources, self._place(path), git=git)

    @verb("local", command=False)
    def source_list(self) -> Sources:
        """Show what is read in place and imported, and which documents are left out."""
        self._catch_up()
        return choosing.listed(self._store, self._workspace.sources)

    @verb("local", "issues.json", "~/.claude/projects/my-app", "../old-project-threads")
    def import_(self, path: Annotated[str | Path, FILE], *, share: bool = False) -> ImportReport:
        """Take in issues, transcripts, documents or another store. A repeat adds only what is new.

        Args:
            path: A file or a folder. It is only read, and its content shows its format.
            share: Put conversations in the mirror, and so in git. Otherwise they stay private.
        """
        from threadgraph.sources import importing

        self._catch_up()
        person = settings.roster(self._workspace.settings).tag
        follower = self._workspace.sources
        return self._changed(
            importing.import_path(self._store, follower, Path(path), share=share, person=person)
        )

    def _place(self, path: LocalPath) -> Path | None:
        return None if path is None else self._workspace.settings.working_dir / path
