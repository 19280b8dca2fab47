// Mark the graph as ready, once its indexes are.
// $id: names this graph's lifetime. $schema, $engine: the versions that made it.
MERGE (store:Store)
ON CREATE SET store.id = $id, store.epoch = $id, store.revision = 0,
              store.schema = $schema, store.engine = $engine
