// The vectors of some entries.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key}) WHERE entry.vectors <> ''
RETURN collect([entry.entry_id, entry.thread_topic, entry.digest, entry.vector_model, entry.vectors])
