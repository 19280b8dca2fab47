"""Listing what is believed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from threadgraph.model import beliefs, limits, times
from threadgraph.model.beliefs import Belief, Weighed
from threadgraph.model.nodes import Entity, EntityList, FactList
from threadgraph.model.times import Moment
from threadgraph.store import knowledge
from threadgraph.store.graph import Graph
from threadgraph.sync.fact_identity import Name, Rulings, name_of
from threadgraph.text import terms
from threadgraph.threads import lookup
from threadgraph.workspace import Workspace

_MOST_BY_ID = 2000
_SUGGESTIONS = 3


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
    most = limits.check_limit(limit)

    def shown(found: Iterable[Belief]) -> list[Belief]:
        return [each for each in found if retired or each.status == beliefs.CURRENT][:most]

    # A short list is chosen from the facts in brief, and only then are its quotes fetched.
    is_short = most is not None and most <= _MOST_BY_ID and instant is None
    if entity is not None:
        typed = limits.check_label("entity", entity).removeprefix("entity:")
        name = Rulings(knowledge.rulings(graph)).entity(typed)
        found = knowledge.beliefs_about(graph, name.index_key, instant, quoted=not is_short)
        if not found and instant is None and (advice := _suggestion(graph, name)):
            workspace.notify(f"No fact is about {entity!r}. {advice}")
    else:
        found = _heaviest(graph, most * 4) if most and is_short else []
        if most is None or len(shown(found)) < most:
            found = knowledge.all_beliefs(graph, instant, quoted=not is_short)
    found = shown(found)
    if is_short:
        found = knowledge.beliefs_by_id(graph, (each.fact.id for each in found), quoted=True)
    return FactList(facts=[belief.as_result() for belief in found])


def list_entities(workspace: Workspace, limit: int | None) -> EntityList:
    most = limits.check_limit(limit)
    rulings = Rulings(knowledge.rulings(workspace.graph))
    spellings = _spellings(knowledge.current_beliefs(workspace.graph))
    keys = sorted(spellings, key=lambda key: (-spellings[key].total(), key))[:most]
    return EntityList(
        entities=[_entity(_commonest(spellings[k]), spellings, rulings) for k in keys]
    )


def describe_entity(graph: Graph, entity: str) -> Entity:
    rulings = Rulings(knowledge.rulings(graph))
    name = rulings.entity(entity)
    facts = beliefs.current(knowledge.beliefs_about(graph, name.index_key))
    return _entity(name, _spellings(facts), rulings)


def _heaviest(graph: Graph, most: int) -> list[Belief]:
    """Most facts have one source, and the index spares us those if there are enough others."""
    for least in (2, 1):
        if len(fact_ids := graph.value("knowledge/heaviest_facts", least=least, most=most)) == most:
            break
    return knowledge.beliefs_by_id(graph, fact_ids)


def _spellings(facts: Iterable[Weighed]) -> dict[str, Counter[str]]:
    """For each entity's key, how many facts spell it each way."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for fact in facts:
        for key, spelling in {name_of(end).key: end for end in (fact.object, fact.subject)}.items():
            found[key][spelling] += 1
    return found


def _commonest(spellings: Counter[str]) -> Name:
    return name_of(min(spellings, key=lambda each: (-spellings[each], each)))


def _entity(name: Name, spellings: dict[str, Counter[str]], rulings: Rulings) -> Entity:
    count, aliases = spellings[name.key].total(), rulings.aliases_of(name.key)
    return Entity(id=name.node_id, name=name.label, facts=count, aliases=aliases)


def _suggestion(graph: Graph, name: Name) -> str:
    words = terms.query_terms(name.label)
    near = graph.value("knowledge/entities_with_terms", terms=words, most=_SUGGESTIONS)
    if near:
        return f"Did you mean {', '.join(near)}?"
    known = {label.casefold(): label for label in graph.value("knowledge/entity_names")}
    return lookup.did_you_mean(name.key, known)
