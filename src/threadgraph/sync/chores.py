"""Work that a change leaves in the graph, so that it gets done even if its writer dies."""

from threadgraph.mirror import locks
from threadgraph.model import ids
from threadgraph.store import changes, ledger
from threadgraph.sync import derive_facts, scrub
from threadgraph.workspace import Workspace

_FEW_TARGETS = 50


def run(workspace: Workspace) -> None:
    graph = workspace.graph
    with locks.tenant_task(workspace.layout, "chores"):
        due = graph.value("sync/chores")
        if not due:
            return
        arrived = {node_id for _, node_ids, _ in due for node_id in node_ids}
        forgotten = sorted({node_id for _, _, node_ids in due for node_id in node_ids})
        # An entry whose target is gone has lost an edge, so its thread needs a new revision too.
        targets = arrived.union(forgotten)
        _link_to(workspace, {each for each in targets if each.startswith(("thread:", "entry:"))})
        derive_facts.settle(graph, arrived, forgotten)
        graph.write("sync/drop_uncited_files")
        if forgotten:
            _erase_traces(workspace)
        graph.write("sync/finish_chores", revisions=[revision for revision, _, _ in due])


def _link_to(workspace: Workspace, targets: set[str]) -> None:
    """Give entries their edges to threads and entries that arrived after them."""
    if not targets:
        return
    few = sorted(targets) if len(targets) <= _FEW_TARGETS else None
    by_thread: dict[str, list[str]] = {}
    for key, entry_id, waiting in workspace.graph.value("sync/waiting_mentions", targets=few):
        if not targets.isdisjoint(waiting):
            by_thread.setdefault(key, []).append(changes.entry_key(key, entry_id))
    for key, entry_keys in by_thread.items():
        for _ in ledger.attempts(key):
            part = ledger.load_part(workspace.graph, key, entry_keys)
            if part is None or ledger.commit(workspace.graph, changes.plan_relinking(part)):
                break


def _erase_traces(workspace: Workspace) -> None:
    graph, epoch = workspace.graph, ids.new_id()
    graph.write("sync/new_epoch", epoch=epoch)
    if not scrub.rewrite_engine_log(graph):
        workspace.notify(
            "The engine did not rewrite its log, which may still hold the forgotten text. "
            "Run BGREWRITEAOF on it."
        )
    scrub.scrub_checkout(workspace.layout, graph, epoch)
