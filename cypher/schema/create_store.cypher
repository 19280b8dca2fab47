// Mark the graph as ready, once its indexes are.
// $edge_rules: the version of the rules that make edges of words.
// $id: names this graph's lifetime. $schema, $format, $engine: the versions that made it.
MERGE (store:Store)
ON CREATE SET store.id = $id, store.epoch = $id, store.revision = 0,
              store.schema = $schema, store.format = $format, store.engine = $engine,
              store.edge_rules = $edge_rules
