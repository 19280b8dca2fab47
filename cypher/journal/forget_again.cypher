// Leave the work of removing what forgotten sources still have in the graph.
// $ids: their node ids.
MATCH (store:Store)
SET store.revision = store.revision + 1
CREATE (:Due {revision: store.revision, arrived: [], forgotten: $ids})
