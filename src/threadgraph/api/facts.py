"""The verbs of episodes, lessons and facts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from threadgraph.api.base import Verbs
from threadgraph.api.verbs import Choices, LocalPath, verb
from threadgraph.errors import InputError
from threadgraph.facts.triple_extractor import TripleExtractor
from threadgraph.results.nodes import Entity, EntityList, Fact, FactList, Remembered
from threadgraph.results.reports import ConsolidationReport
from threadgraph.text.messages import Arg, message
from threadgraph.values import choices
from threadgraph.values.times import Moment


class FactVerbs(Verbs):
    @verb(
        "write",
        "'The exporter needs 4 GB.' --task 'nightly export' --outcome failure",
        "'Run migrations before seeding.' --kind procedural",
        tool=True,
    )
    def remember(
        self,
        text: str,
        *,
        kind: Annotated[str, Choices(choices.MEMORY_KINDS)] = "episodic",
        task: str = "",
        outcome: Annotated[str | None, Choices(choices.OUTCOMES)] = None,
        tags: Sequence[str] = (),
        record_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Remembered:
        """Keep an episode or a lesson, outside any thread.

        Args:
            text: What to remember.
            kind: episodic for what happened, procedural for a lesson.
            task: What you were doing.
            outcome: success or failure.
            tags: Words to find it by.
            record_id: An id of your own for an episode, which makes a repeat harmless.
        """
        from threadgraph.facts import remembering

        if isinstance(tags, str):
            tags = [tag for tag in tags.split(",") if tag.strip()]
        remembered = remembering.remember(
            self._store,
            text,
            kind=kind,
            task=task,
            outcome=outcome,
            tags=tags,
            record_id=record_id,
            allow_secrets=allow_secrets,
        )
        return self._changed(remembered)

    @verb("write", "", "--extractor llm --tenant acme", tool=True)
    def consolidate(
        self,
        *,
        extractor: Annotated[str | TripleExtractor, Choices(("rules", "llm"))] = "rules",
        dry_run: bool = False,
        again: bool = False,
        data_dir: LocalPath = None,
    ) -> ConsolidationReport:
        """Distil new entries and episodes into facts.

        Args:
            extractor: rules, or llm for the configured chat model.
            again: Read everything again, as with another model, in place of this extractor's facts.
            data_dir: Work on riptide's data folder instead.
        """
        from threadgraph.facts import consolidation, extractors

        chosen = extractors.chosen(self._workspace.models, extractor)
        if data_dir is not None:
            from threadgraph.memory.consolidation import consolidate_tenant

            if again:
                raise InputError(message(Arg("again"), " does not work on riptide's files."))
            folder, progress = Path(data_dir).expanduser(), self._store.progress
            return consolidate_tenant(folder, self.tenant, chosen, progress, dry_run=dry_run)
        self._catch_up()
        return consolidation.consolidate(self._store, chosen, dry_run=dry_run, again=again)

    @verb("read", "", "kiosk --as-of 2026-03-01 --quotes", paged="facts", tool=True)
    def facts(
        self,
        entity: str | None = None,
        *,
        as_of: Moment | None = None,
        retired: bool = False,
        limit: int | None = None,
    ) -> FactList:
        """List what is believed: what writers gave, and then the heaviest.

        Args:
            entity: Only facts about this. If there are none, the entries about it.
            as_of: What was believed on this date.
            retired: Also what is no longer believed.
        """
        from threadgraph.facts import listing

        head, notify = self._catch_up(), self._store.notify
        found = listing.list_facts(
            self._graph, entity, as_of=as_of, retired=retired, limit=limit, notify=notify
        )
        if entity is not None and not found.facts:
            found.entries = self._workspace.searcher.about(
                head, entity.removeprefix("entity:"), until=as_of
            )
        return found

    @verb("read", "--limit 20", paged="entities")
    def entities(self, *, containing: str = "", limit: int | None = None) -> EntityList:
        """List the things that facts are about.

        Args:
            containing: Only those with these words in a name.
        """
        from threadgraph.facts import listing

        self._catch_up()
        return listing.list_entities(self._graph, limit, containing)

    @verb("write", "pg Postgres")
    def alias(self, alias: str, entity: str, *, undo: bool = False) -> Entity:
        """Declare another name for an entity, which merges their facts.

        Args:
            alias: The other name.
            entity: The name to show.
            undo: Make it a name of its own again.
        """
        from threadgraph.facts import remembering

        self._catch_up()
        return remembering.declare_alias(self._store, alias, entity, undo=undo)

    @verb("write", "fact:3fa85f6457e1", "API uses Redis")
    def retract(self, *fact: str, undo: bool = False) -> Fact:
        """Stop believing a fact. No consolidation, rebuild or merge brings it back.

        Args:
            *fact: Its id, or its words.
            undo: Believe it again.
        """
        from threadgraph.facts import remembering

        self._catch_up()
        return remembering.retract(self._store, fact, undo=undo)
