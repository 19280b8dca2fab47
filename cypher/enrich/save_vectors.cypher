// Store vectors, unless the entry was reworded meanwhile.
// $rows: [entry key, content hash, packed vectors]. $model: the model that made them.
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
UNWIND $rows AS row
MATCH (entry:Entry {key: row[0]}) WHERE entry.digest = row[1]
SET entry.vectors = row[2], entry.vector_model = $model,
    entry.revision = revision, entry.embedded_at = revision
