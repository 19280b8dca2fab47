// The keys of a thread's last entries in this checkout, newest first.
// $key: the thread's. $most: how many.
MATCH (thread:Thread {key: $key})
WITH thread MATCH (thread)-[:CONTAINS]->(entry:Entry) WHERE entry.unmerged IS NULL
WITH entry ORDER BY entry.index DESC LIMIT $most
RETURN collect(entry.key)
