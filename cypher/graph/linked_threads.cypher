// The topics of the threads that a thread or its entries link to, or are linked from.
// $key: the thread's key.
MATCH (thread:Thread {key: $key})
WITH thread MATCH (thread)-[:CONTAINS*0..1]->(own)
WITH own MATCH (own)-[:REFERENCES|SUPERSEDES|AMENDS]-(other)
RETURN collect(DISTINCT coalesce(other.thread_topic, other.topic))
