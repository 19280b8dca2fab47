"""Planning facts.md and knowledge.json: what they should hold, and what a rewrite would lose."""

from collections.abc import Sequence
from pathlib import Path

from threadgraph.mirror import facts_files, files, jsonl
from threadgraph.mirror.asides import Aside, damage
from threadgraph.model.beliefs import Weighed
from threadgraph.sync.fact_identity import NO_RULINGS, name_of
from threadgraph.workspace import Workspace

_REWRITTEN = "and is rewritten from the facts"


def plan(workspace: Workspace, facts: Sequence[Weighed]) -> tuple[dict[Path, bytes], list[Aside]]:
    layout = workspace.layout
    page = facts_files.render_page(facts, lambda name: name_of(name).key)
    contents, found = {layout.facts_page: page}, []
    if typed := facts_files.typed_into_page(_read(layout.facts_page), page, NO_RULINGS.readings):
        found.append(Aside(str(layout.facts_page), 1, f"was edited, {_REWRITTEN}", typed))
    if not layout.knowledge_is_riptides():
        contents[layout.knowledge] = facts_files.render_knowledge(facts)
        if (data := _read(layout.knowledge)) != contents[layout.knowledge]:
            found += _added_to_knowledge(workspace, data, facts)
    return contents, found


def can_wait(workspace: Workspace) -> bool:
    """Whether facts.md is at worst out of date: neither edited, nor showing a forgotten fact."""
    shown = facts_files.ids_in_untouched_page(_read(workspace.layout.facts_page))
    if shown is None:
        return False
    return shown == set(workspace.graph.value("knowledge/known_facts", ids=sorted(shown)))


def _added_to_knowledge(workspace: Workspace, data: bytes, facts: Sequence[Weighed]) -> list[Aside]:
    path = str(workspace.layout.knowledge)
    if (items := facts_files.triples_beyond(data, facts)) is None:
        return [damage(path, 1, f"is not an array of triples, {_REWRITTEN}", data)]
    fact_ids = [NO_RULINGS.id_of(*facts_files.triple_in(item)) or "fact:none" for item in items]
    retired = set(workspace.graph.value("knowledge/known_facts", ids=fact_ids))
    added = [item for item, fact_id in zip(items, fact_ids, strict=True) if fact_id not in retired]
    reason = f"held triples that have no evidence here, {_REWRITTEN}"
    return [Aside(path, 1, reason, jsonl.render(added))] if added else []


def _read(path: Path) -> bytes:
    with files.translating_errors(path):
        return files.read_if_present(path) or b""
