"""Writing to a thread: checking what the caller gave, and committing it."""

from collections.abc import Collection, Sequence

from threadgraph.domain import sources
from threadgraph.domain.records import Line
from threadgraph.errors import InputError, LimitError, SecretError
from threadgraph.git.repository import Repository
from threadgraph.results.nodes import Entry, Thread
from threadgraph.storage.falkordb import source_queries, thread_queries
from threadgraph.storage.falkordb.graph import Graph
from threadgraph.storage.mirror.snapshot import Snapshot
from threadgraph.storage.sync import appending, catch_up, post_commit, reconcile, taking_in
from threadgraph.storage.sync.branch_scope import BranchScope
from threadgraph.storage.sync.reconcile import Outcome
from threadgraph.storage.sync.store import Store
from threadgraph.storage.sync.thread_plan import Change
from threadgraph.text import secrets
from threadgraph.threads import lookup
from threadgraph.threads.edits import Handoff, NewEntry, NewState, NewThread, NoThreadError
from threadgraph.values import ids, limits, times, topics
from threadgraph.values.times import Moment


def write(
    store: Store,
    topic: str,
    change: Change | Snapshot,
    *,
    fresh_ids: Collection[str] = (),
    is_append: bool = False,
    entry_id: str | None = None,
) -> Outcome:
    """`is_append` says that the change adds only state events and at most the entry `entry_id`."""
    topic, graph = topics.check_topic(topic), store.graph
    catch_up.before_write(store)
    topic = writable_topic(graph, topic)
    if secrets.find(topic) and not thread_queries.threads(graph, [topics.topic_key(topic)]):
        raise SecretError("The topic holds what looks like a credential, so nothing was written.")
    scope = BranchScope(store)
    try:
        outcome = reconcile.reconcile(
            store,
            topic,
            scope,
            change=change,
            fresh_ids=fresh_ids,
            shortcut=lambda: appending.plan(store, scope, topic, entry_id) if is_append else None,
        )
    except NoThreadError:
        raise lookup.unknown_topic(graph, topic, layout=store.layout) from None
    for item in outcome.set_aside:
        store.notify(str(item))
    if outcome.left_tasks:
        taking_in.reroute(store)
        post_commit.run(store)
    return outcome


def writable_topic(graph: Graph, typed: str) -> str:
    """The topic that a write goes to. A pull or another branch may have renamed the thread."""
    topic = graph.routes.topic(topics.check_topic(typed))
    if local := source_queries.local_thread(graph, topics.topic_key(topic)):
        raise InputError(
            f"{topic} is {sources.whereabouts(local.kind, local.ref)}, and cannot be written to. "
            f"Write in another thread, and mention it as [[{topic}]]."
        )
    return topic


def set_state(store: Store, topic: str, change: NewThread | NewState) -> Thread:
    write(store, topic, change, is_append=True)
    return lookup.thread(store.graph, topics.slug(topic))


def state_values(*, allow_secrets: bool, **given: str | None) -> Line:
    values = {
        name: limits.check_label(name, value) for name, value in given.items() if value is not None
    }
    if not allow_secrets:
        secrets.refuse_secrets(**values)
    return values | ({"status": values["status"].upper()} if "status" in values else {})


def new_entry(
    fields: Line,
    values: Line,
    *,
    entry_id: str | None,
    code: Repository | None,
    allow_secrets: bool,
    date: Moment | None = None,
) -> NewEntry:
    """A checked entry, which notes the branch and commit of the `code`."""
    limits.check_short("title", fields["title"])
    limits.check_body(fields["body"])
    fields = fields | {
        name: limits.check_label(name.removeprefix("entry_"), fields[name])
        for name in ("agent", "role", "entry_type")
    }
    if not allow_secrets:
        secrets.refuse_secrets(**fields)
    if entry_id is not None:
        ids.check_own("entry", entry_id)
    instant = None if date is None else times.parse_bound("date", date, end=False)
    if instant is not None and instant > times.now() + times.DAY:
        raise InputError(f"The date {times.to_text(instant)[:10]} is in the future.")
    code = code if instant is None else None
    place = {"code_branch": code.branch(), "code_commit": code.commit()} if code else {}
    return NewEntry(
        entry_id=entry_id or ids.new_id(),
        is_fresh=entry_id is None,
        instant=instant,
        fields={name: value for name, value in (fields | place).items() if value is not None},
        values=state_values(allow_secrets=allow_secrets, **values),
    )


def given_facts(facts: Sequence[str | Sequence[str]], *, allow_secrets: bool) -> list[list[str]]:
    """Each is `subject|predicate|object`, or those three apart."""
    triples = []
    for fact in [facts] if isinstance(facts, str) else facts:
        parts = [
            limits.check_short("fact", part).strip()
            for part in (fact.split("|", 2) if isinstance(fact, str) else fact)
        ]
        if len(parts) != 3 or not all(any(map(str.isalnum, part)) for part in parts):
            raise InputError(
                f"A fact is 'subject|predicate|object', such as 'API|uses|Redis', "
                f"not {str(fact)[:80]!r}."
            )
        if not allow_secrets:
            secrets.refuse_secrets(fact=" ".join(parts))
        triples.append(parts)
    if len(triples) > limits.GIVEN_FACTS:
        raise LimitError(f"An entry can have at most {limits.GIVEN_FACTS} facts. Split it.")
    return triples


def append(store: Store, topic: str, change: NewEntry | Handoff) -> Entry:
    """A repeat returns the first entry."""
    entry = change.entry if isinstance(change, Handoff) else change
    topics.check_topic(topic)
    if not entry.is_fresh:
        _check_unused(store.graph, topic, entry.entry_id)
    fresh_ids = [f"entry:{entry.entry_id}"] if entry.is_fresh else []
    is_append = entry.instant is None and not entry.links
    write(store, topic, change, fresh_ids=fresh_ids, is_append=is_append, entry_id=entry.entry_id)
    key = topics.entry_key(store.graph.routes.key(topics.topic_key(topic)), entry.entry_id)
    if written := thread_queries.entries(store.graph, [key]).get(key):
        return written
    # A server that failed over just now has lost it, and the mirror has it.
    catch_up.catch_up(store)
    return lookup.entry(store.graph, entry.entry_id)


def _check_unused(graph: Graph, topic: str, entry_id: str) -> None:
    graph.head()
    taken = thread_queries.find_entry_key(graph, entry_id)
    if taken and not taken.startswith(
        topics.entry_key(graph.routes.key(topics.topic_key(topic)), "")
    ):
        raise InputError(f"The id {entry_id} belongs to an entry in another thread. Use a new id.")
