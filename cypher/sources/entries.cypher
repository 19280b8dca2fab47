// The local entries of some threads: [key, content hash, signature].
// $keys: thread keys.
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
WITH thread MATCH (thread)-[:CONTAINS]->(entry:Entry) WHERE entry.local
RETURN collect([entry.key, entry.digest, entry.signature])
