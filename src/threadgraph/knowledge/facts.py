"""Listing what is believed."""

from threadgraph.model import beliefs, limits, times
from threadgraph.model.nodes import Entity, EntityList, FactList
from threadgraph.model.times import Moment
from threadgraph.store import knowledge
from threadgraph.sync.fact_identity import Rulings
from threadgraph.threads import lookup
from threadgraph.workspace import Workspace


def list_facts(
    workspace: Workspace,
    entity: str | None,
    *,
    as_of: Moment | None,
    retired: bool,
    limit: int | None,
) -> FactList:
    graph = workspace.graph
    instant = times.parse_bound("date", as_of, end=True) if as_of else None
    most = None if limit is None else limits.check_count("limit", limit)
    if entity is None:
        found = knowledge.all_beliefs(graph, instant)
    else:
        name = Rulings(knowledge.rulings(graph)).entity(
            limits.check_label("entity", entity).removeprefix("entity:")
        )
        found = knowledge.beliefs_about(graph, name.index_key, instant)
        if not found:
            known = {
                node_id.removeprefix("entity:"): label
                for node_id, label, _ in graph.value("knowledge/entities")
            }
            if name.key not in known and (advice := lookup.did_you_mean(name.key, known)):
                workspace.notify(f"No fact is about {entity!r}. {advice}")
    shown = [belief for belief in found if retired or belief.status == beliefs.CURRENT]
    return FactList(facts=[belief.as_result() for belief in shown[:most]])


def list_entities(workspace: Workspace, limit: int | None) -> EntityList:
    most = None if limit is None else limits.check_count("limit", limit)
    rulings = Rulings(knowledge.rulings(workspace.graph))
    return EntityList(
        entities=[
            Entity(
                id=node_id,
                name=name,
                facts=facts,
                aliases=rulings.aliases_of(node_id.removeprefix("entity:")),
            )
            for node_id, name, facts in workspace.graph.value("knowledge/entities")[:most]
        ]
    )
