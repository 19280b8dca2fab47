// A thread's title and digest, and the type, title and summary of each entry that still stands.
// $key: the thread's key.
MATCH (thread:Thread {key: $key})-[:CONTAINS]->(entry:Entry)
WHERE indegree(entry, 'SUPERSEDES') = 0 OR entry.index = thread.entry_count - 1
WITH thread, entry ORDER BY entry.index
RETURN thread.title, thread.digest, collect([entry.entry_type, entry.title, entry.summary])
