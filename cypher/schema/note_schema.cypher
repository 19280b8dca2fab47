// Note how many migrations the graph has had.
// $schema: that number, plus one.
MATCH (store:Store)
SET store.schema = $schema
