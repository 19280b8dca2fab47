"""What follows from the journal: the graph's facts, facts.md and knowledge.json."""

from collections.abc import Collection, Sequence
from pathlib import Path

from threadgraph.domain import sources
from threadgraph.domain.facts import FactSummary
from threadgraph.facts import beliefs, deriving, loading
from threadgraph.facts.identity import NO_OVERRIDES, name_of
from threadgraph.storage.falkordb import fact_queries, source_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror import facts_files, files, jsonl
from threadgraph.storage.mirror.layout import Layout
from threadgraph.storage.mirror.quarantine import Quarantined, damage
from threadgraph.storage.sync import fact_pages
from threadgraph.storage.sync.store import FactPages, Store

_REWRITTEN = "and is rewritten from the facts"


class Projection:
    """The store calls this whenever the journal or a source of facts has changed."""

    def update(
        self, graph: Graph, arrived: Collection[str], forgotten: Sequence[str], *, has_given: bool
    ) -> None:
        deriving.derive_facts(graph, arrived, forgotten, has_given=has_given)

    def pages(self, graph: Graph, layout: Layout) -> FactPages:
        # The pages may be in git, and must be the same in every clone.
        local = source_queries.local_ids(graph, sources.KINDS, asserting=True)
        facts = beliefs.current(loading.beliefs_without(graph, local))
        page = facts_files.render_page(facts, lambda name: name_of(name).key)
        contents, found = {layout.facts_page: page}, []
        on_disk = _read(layout.facts_page)
        if typed := facts_files.typed_into_page(on_disk, page, NO_OVERRIDES.possible_ids):
            found.append(Quarantined(str(layout.facts_page), 1, f"was edited, {_REWRITTEN}", typed))
        if not layout.knowledge_is_riptides():
            contents[layout.knowledge] = facts_files.render_knowledge(facts)
            if (data := _read(layout.knowledge)) != contents[layout.knowledge]:
                found += _added_to_knowledge(graph, str(layout.knowledge), data, facts)
        return FactPages(contents, found, len(facts))

    def pages_can_wait(self, graph: Graph, layout: Layout) -> bool:
        shown = facts_files.ids_in_untouched_page(_read(layout.facts_page))
        return shown is not None and shown == fact_queries.existing(graph, sorted(shown))


def write_pages(store: Store) -> int:
    """Bring facts.md and knowledge.json up to date. Returns how many facts are current."""
    written = fact_pages.write(store)
    return len(loading.current_beliefs(store.graph)) if written is None else written


def _added_to_knowledge(
    graph: Graph, path: str, data: bytes, facts: Sequence[FactSummary]
) -> list[Quarantined]:
    if (items := facts_files.triples_beyond(data, facts)) is None:
        return [damage(path, 1, f"is not an array of triples, {_REWRITTEN}", data)]
    fact_ids = [NO_OVERRIDES.id_of(*facts_files.triple_in(item)) or "fact:none" for item in items]
    retired = fact_queries.existing(graph, fact_ids)
    added = [item for item, fact_id in zip(items, fact_ids, strict=True) if fact_id not in retired]
    reason = f"held triples that have no evidence here, {_REWRITTEN}"
    return [Quarantined(path, 1, reason, jsonl.render(added))] if added else []


def _read(path: Path) -> bytes:
    with files.translating_errors(path):
        return files.read_if_present(path) or b""
