"""Listing what is believed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from threadgraph.domain.facts import FactSummary
from threadgraph.facts import beliefs, loading
from threadgraph.facts.beliefs import Belief
from threadgraph.facts.identity import Name, Overrides, name_of
from threadgraph.results.nodes import Entity, EntityList, FactList
from threadgraph.storage.falkordb import fact_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.text import terms
from threadgraph.text.notices import Notify
from threadgraph.text.suggestions import did_you_mean
from threadgraph.values import limits, times
from threadgraph.values.times import Moment

_MOST_BY_ID = 2000
_SUGGESTIONS = 3


def list_facts(
    graph: Graph,
    entity: str | None,
    *,
    as_of: Moment | None,
    retired: bool,
    limit: int | None,
    notify: Notify,
) -> FactList:
    instant = times.parse_bound("date", as_of, end=True) if as_of else None
    most = limits.check_limit(limit)

    def shown(found: Iterable[Belief]) -> list[Belief]:
        return [each for each in found if retired or each.status == beliefs.CURRENT][:most]

    # A short list is chosen from the facts in brief, and only then are its quotes fetched.
    is_short = most is not None and most <= _MOST_BY_ID and instant is None
    if entity is not None:
        typed = limits.check_label("entity", entity).removeprefix("entity:")
        name = loading.overrides(graph).entity(typed)
        found = loading.beliefs_about(graph, name.index_key, instant, quoted=not is_short)
        if not found and instant is None and (advice := _suggestion(graph, name)):
            notify(f"No fact is about {entity!r}. {advice}")
    else:
        found = _heaviest(graph, most * 4) if most and is_short else []
        if most is None or len(shown(found)) < most:
            found = loading.all_beliefs(graph, instant, quoted=not is_short)
    found = shown(found)
    if is_short:
        found = loading.beliefs_by_id(graph, (each.fact.id for each in found), quoted=True)
    return FactList(facts=[belief.as_result() for belief in found])


def list_entities(graph: Graph, limit: int | None, containing: str) -> EntityList:
    most = limits.check_limit(limit)
    overrides = loading.overrides(graph)
    spellings = _spellings(loading.current_beliefs(graph))
    words = limits.check_short("filter", containing).casefold().split()
    names = {key: " ".join(map(str, each)).casefold() for key, each in spellings.items()}
    for alias, main in overrides.aliases():
        names[main.key] = f"{names.get(main.key, '')} {alias.casefold()}"
    wanted = (key for key in spellings if all(word in names[key] for word in words))
    keys = sorted(wanted, key=lambda key: (-spellings[key].total(), key))[:most]
    return EntityList(
        entities=[_entity(_commonest(spellings[k]), spellings, overrides) for k in keys]
    )


def describe_entity(graph: Graph, entity: str) -> Entity:
    overrides = loading.overrides(graph)
    name = overrides.entity(entity)
    facts = beliefs.current(loading.beliefs_about(graph, name.index_key))
    return _entity(name, _spellings(facts), overrides)


def _heaviest(graph: Graph, most: int) -> list[Belief]:
    """The given and the heaviest facts. Those with one source are skipped if others suffice."""
    for least in (2, 1):
        if len(fact_ids := fact_queries.heaviest(graph, least=least, most=most)) == most:
            break
    return loading.beliefs_by_id(graph, [*fact_queries.given(graph, most), *fact_ids])


def _spellings(facts: Iterable[FactSummary]) -> dict[str, Counter[str]]:
    """For each entity's key, how many facts spell it each way."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for fact in facts:
        for key, spelling in {name_of(end).key: end for end in (fact.object, fact.subject)}.items():
            found[key][spelling] += 1
    return found


def _commonest(spellings: Counter[str]) -> Name:
    return name_of(min(spellings, key=lambda each: (-spellings[each], each)))


def _entity(name: Name, spellings: dict[str, Counter[str]], overrides: Overrides) -> Entity:
    count, aliases = spellings[name.key].total(), overrides.aliases_of(name.key)
    return Entity(id=name.node_id, name=name.label, facts=count, aliases=aliases)


def _suggestion(graph: Graph, name: Name) -> str:
    words = terms.query_terms(name.label)
    near = fact_queries.entities_with_terms(graph, words, _SUGGESTIONS)
    if near:
        return f"Did you mean {', '.join(near)}?"
    known = {label.casefold(): label for label in fact_queries.entity_names(graph)}
    return did_you_mean(name.key, known)
