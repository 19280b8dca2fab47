// The ids of the entries that assert a fact, in threads with some statuses.
// $statuses: as they are spelt.
MATCH (thread:Thread) WHERE thread.status IN $statuses
WITH thread MATCH (thread)-[:CONTAINS]->(entry:Entry)-[:ASSERTS]->()
RETURN collect(DISTINCT entry.entry_id)
