// The references and supersessions that start in a thread, for its edges.jsonl.
// Each ends with the topic of its target, or its own if a stray node has none.
// $key: the thread's key.
MATCH (:Thread {key: $key})-[:CONTAINS]->(entry:Entry)-[link:REFERENCES|SUPERSEDES]->(target)
RETURN collect(DISTINCT [
  entry.id, target.id, toLower(type(link)), link.mention,
  coalesce(target.thread_topic, target.topic, entry.thread_topic)
])
