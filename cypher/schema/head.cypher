// What every command needs to know first: which graph this is, and whether work is unfinished.
// $checkout: whose unmirrored writes to list.
MATCH (store:Store)
OPTIONAL MATCH (due:Due)
WITH store, count(due) AS tasks
OPTIONAL MATCH (pending:Pending {checkout: $checkout})
RETURN store.id, store.epoch, store.revision, store.schema, tasks, collect(pending.topic),
       coalesce(store.sources, '{}'),
       coalesce(store.routes, '[]'), coalesce(store.reroute_at, 0)
