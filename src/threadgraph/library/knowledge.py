"""The verbs of episodes, lessons and facts."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from threadgraph.knowledge import consolidation, extractors, facts, remembering
from threadgraph.library.base import Verbs
from threadgraph.model.nodes import Entity, EntityList, Fact, FactList, Remembered
from threadgraph.model.reports import ConsolidationReport
from threadgraph.model.times import Moment

if TYPE_CHECKING:
    from threadgraph.knowledge.triple_extractor import TripleExtractor


class KnowledgeVerbs(Verbs):
    def remember(
        self,
        text: str,
        *,
        kind: str = "episodic",
        task: str = "",
        outcome: str | None = None,
        tags: Sequence[str] = (),
        record_id: str | None = None,
        allow_secrets: bool = False,
    ) -> Remembered:
        """Keep an episode, or with `kind="procedural"` a lesson.

        A caller that may retry gives an episode its own `record_id`. A lesson needs none.
        """
        if isinstance(tags, str):
            tags = [tag for tag in tags.split(",") if tag.strip()]
        remembered = remembering.remember(
            self._workspace,
            text,
            kind=kind,
            task=task,
            outcome=outcome,
            tags=tags,
            record_id=record_id,
            allow_secrets=allow_secrets,
        )
        return self._changed(remembered)

    def consolidate(
        self,
        *,
        extractor: "str | TripleExtractor" = "rules",
        dry_run: bool = False,
        data_dir: str | Path | None = None,
    ) -> ConsolidationReport:
        """Distil new entries and episodes into facts. `data_dir` does so in riptide's own files."""
        chosen = extractors.chosen(self._workspace, extractor)
        if data_dir is not None:
            from threadgraph.memory.consolidation import consolidate_tenant

            return consolidate_tenant(
                Path(data_dir).expanduser(),
                self.tenant,
                chosen,
                self._workspace.progress,
                dry_run=dry_run,
            )
        return consolidation.consolidate(self._current(), chosen, dry_run=dry_run)

    def facts(
        self,
        entity: str | None = None,
        *,
        as_of: Moment | None = None,
        retired: bool = False,
        limit: int | None = None,
    ) -> FactList:
        """What is believed, heaviest first. `retired` adds what no longer is."""
        return facts.list_facts(self._current(), entity, as_of=as_of, retired=retired, limit=limit)

    def entities(self, *, limit: int | None = None) -> EntityList:
        return facts.list_entities(self._current(), limit)

    def alias(self, alias: str, entity: str, *, undo: bool = False) -> Entity:
        """Declare that `alias` is another name for `entity`, or with `undo` that it is not."""
        return remembering.declare_alias(self._current(), alias, entity, undo=undo)

    def retract(self, *fact: str, undo: bool = False) -> Fact:
        """Stop believing a fact, named by its id or by its words."""
        return remembering.retract(self._current(), fact, undo=undo)
