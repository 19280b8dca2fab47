"""The verbs that bring in what a team has already written."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from threadgraph.api import indexer, settings
from threadgraph.api.base import Verbs
from threadgraph.api.verbs import FILE, LocalPath, verb
from threadgraph.errors import InputError
from threadgraph.results.reports import ImportReport, InitReport, Sources
from threadgraph.text.messages import Arg, message


class SourceVerbs(Verbs):
    @verb("local", "", "--dry-run", "--yes --agent claude", "--remove")
    def init(
        self,
        *,
        yes: bool = True,
        dry_run: bool = False,
        agent: Sequence[str] = (),
        no_agents: bool = False,
        remove: bool = False,
    ) -> InitReport:
        """Make the store, read the documents and history, and set up the coding agents.

        It is safe to repeat.

        Args:
            yes: If false, it is a dry run. On a terminal, the command asks first.
            agent: claude, codex, cursor or gemini. By default, those that are found.
            no_agents: Leave the agents' settings alone.
            remove: Only take Threadgraph out of the agents' settings. The store stays.
        """
        from threadgraph.agents import setup as agent_setup
        from threadgraph.sources import setup

        if no_agents and (agent or remove):
            other = Arg("remove" if remove else "agent")
            raise InputError(message("Give ", Arg("no_agents"), " or ", other, ", not both."))
        root, is_dry = self._workspace.project_root(), dry_run or not yes
        agents = [] if no_agents else agent_setup.chosen(root, agent, remove=remove)
        planned = agent_setup.plan(root, agents, remove=remove)
        if is_dry or remove:
            report = setup.plan(self._store, self._workspace.sources)
            report.dry_run, report.files = is_dry, [] if remove else report.files
        else:
            report = setup.init(
                self._store, self._workspace.sources, partial(indexer.meanwhile, self._workspace)
            )
        if not is_dry:
            agent_setup.apply(planned)
        if not (is_dry or remove):
            self._changed(self._workspace.models.fetched_embedder(required=False))
        return report.model_copy(update={"setup": planned.report})

    @verb("local", "docs/decisions", "--git", command=False)
    def source_add(self, path: LocalPath = None, *, git: bool = False) -> Sources:
        """Read a file's or a folder's documents in place, or the history.

        Args:
            path: A file or a folder that git tracks.
            git: The commits.
        """
        from threadgraph.sources import followed_list

        self._catch_up()
        follower, place = self._workspace.sources, self._place(path)
        return self._changed(followed_list.add(self._store, follower, place, git=git))

    @verb("local", "CHANGELOG.md", "--git", command=False)
    def source_remove(self, path: LocalPath = None, *, git: bool = False) -> Sources:
        """Stop reading a file, a folder or the history. The repository keeps its text.

        Args:
            path: A file or a folder.
            git: The commits.
        """
        from threadgraph.sources import followed_list

        self._catch_up()
        return followed_list.remove(
            self._store, self._workspace.sources, self._place(path), git=git
        )

    @verb("local", command=False)
    def source_list(self) -> Sources:
        """Show what is read in place and imported, and which documents are left out."""
        from threadgraph.sources import followed_list

        self._catch_up()
        return followed_list.listed(self._store, self._workspace.sources)

    @verb("local", "issues.json", "~/.claude/projects/my-app", "../old-project-threads")
    def import_(
        self,
        path: Annotated[str | Path, FILE],
        *,
        share: bool = False,
        keep_addresses: bool = False,
    ) -> ImportReport:
        """Take in issues, transcripts, documents or another store. A repeat takes in what changed.

        Args:
            path: A file or a folder. It is only read, and its content shows its format.
            share: Put conversations in the mirror, and so in git. Otherwise they stay private.
            keep_addresses: Let e-mail addresses into the mirror. Otherwise they are masked.
        """
        from threadgraph.sources import importing

        self._catch_up()
        person = settings.roster(self._workspace.settings).tag
        follower = self._workspace.sources
        report = importing.import_path(
            self._store,
            follower,
            Path(path),
            share=share,
            keep_addresses=keep_addresses,
            person=person,
        )
        indexer.if_large(self._workspace)
        return self._changed(report)

    def _place(self, path: LocalPath) -> Path | None:
        return None if path is None else self._workspace.settings.working_dir / path
