"""What goes with a new entry: its facts and links, decisions that it may replace, and warnings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from threadgraph.decision_rules import decisions, mentions, standing, supersessions
from threadgraph.domain.records import Line
from threadgraph.results.nodes import Entry
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.sync.store import Store
from threadgraph.text import extracts
from threadgraph.threads import linking, lookup, typos, writing
from threadgraph.threads.edits import Handoff, NewEntry
from threadgraph.values import limits


def post(
    store: Store, topic: str, change: NewEntry | Handoff, catch_up: Callable[[], object]
) -> Entry:
    """Append the entry, and warn of likely slips. Only an entry that names another catches up."""
    entry = writing.append(store, topic, change)
    status = change.values.get("status") if isinstance(change, NewEntry) else None
    for warning in (
        *typos.in_values(status, entry.entry_type),
        *retired_by(store.graph, entry.thread_topic, status),
        *typos.in_topic(store.graph, topic, entry.thread_topic, is_new=not entry.index),
    ):
        store.notify(warning)
    if supersessions.statements_in(f"{entry.title}\n\n{entry.body}"):
        catch_up()
        linking.warn_of_missing_targets(store.graph, entry, store.notify)
    return entry


def retired_by(graph: Graph, topic: str, status: str | None) -> Iterator[str]:
    """A warning that names the decisions that a thread's new status has retired."""
    if (meant := standing.of_status(status or "", None)) in standing.DEAD:
        entries = lookup.read(graph, topic, offset=0, limit=None, code_branch=None).entries
        retired = [each for each in entries if each.is_decision and not each.superseded_by]
        if retired:
            named = "; ".join(extracts.shorten(e.title or e.body, 80) for e in retired[-5:])
            more = f"; and {len(retired) - 5} more" if len(retired) > 5 else ""
            yield f"By this status, the thread's decisions are {meant}: {named}{more}"


def post_with_links(
    store: Store,
    topic: str,
    entry: NewEntry,
    catch_up: Callable[[], object],
    *,
    facts: list[list[str]],
    replaced: Mapping[str, Sequence[str]],
    offers: Callable[[str, str, int | None], list[str]],
) -> Entry:
    """`replaced` names decisions by relation. `offers` finds earlier ones on the same subject."""
    fields, graph = entry.fields, store.graph
    limits.check_words(fields["title"], fields["body"])
    named = [
        (relation, name)
        for relation, names in replaced.items()
        for name in ([names] if isinstance(names, str) else names or ())
    ]
    decided = decisions.stated_by(fields["entry_type"], fields["title"], fields["body"], None)
    has_statements = supersessions.statements_in(f"{fields['title']}\n\n{fields['body']}")
    if decided is not None or named or has_statements:
        catch_up()
    older = [(relation, linking.decision(graph, name)) for relation, name in named]
    linking.refuse_private(graph, *(each for _, each in older))
    if promoted := is_promoted(graph, topic, fields, older):
        fields, decided = fields | {"entry_type": "Decision"}, fields["body"]
    links = tuple((relation, each.id) for relation, each in older)
    near = [] if decided is None else offers(fields["title"], decided, entry.instant)
    more = {"facts": facts, mentions.MAY_REPLACE: near}
    fields = fields | {name: value for name, value in more.items() if value}
    entry = replace(entry, fields=fields, links=links, typed_topic=topic)
    saved = post(store, topic, entry, catch_up)
    if promoted:
        store.notify("This supersedes a decision and takes its place, so its type is Decision.")
    # The graph gives them in order of id, and the writer should see the nearest first.
    saved.may_replace.sort(key=lambda each: [*near, each].index(each))
    return saved


def is_promoted(
    graph: Graph, topic: str, fields: Line, linked: Sequence[tuple[str, Entry]] = ()
) -> bool:
    """A note that supersedes a decision is saved as one, or none would stand in its place."""
    if fields["entry_type"].lower() != "note":
        return False
    worded = linking.replaced_in_words(graph, topic, fields)
    older = [*linked, *((each.relation, each.older) for each in worded if not each.is_by_another)]
    return any(relation == mentions.SUPERSEDES and each.is_decision for relation, each in older)
