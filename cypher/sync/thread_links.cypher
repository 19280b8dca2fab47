// The references and supersessions that start in a thread, for its edges.jsonl.
// Each ends with the topic of its target. A node that someone else's Cypher made may have none.
// Edges to local entries are left out, as another checkout need not have those.
// $key: the thread's key.
MATCH (:Thread {key: $key})-[:CONTAINS]->(entry:Entry)-[link:REFERENCES|SUPERSEDES|AMENDS]->(target)
WITH entry, link, target, coalesce(target.thread_topic, target.topic) AS topic
WHERE topic IS NOT NULL AND target.id IS NOT NULL AND target.local IS NULL AND link.derived IS NULL
RETURN collect(DISTINCT [entry.id, coalesce(link.named, target.id), toLower(type(link)), link.mention, topic])
