// Who knows about an entity, a file or a thread: the agents who wrote most about it.
// $node: the entity, file or thread.
CALL {
  MATCH (file:File {id: $node}) WITH file MATCH (file)<-[:CITES]-(entry)
  WHERE entry.unmerged IS NULL RETURN entry
  UNION MATCH (entity:Entity {id: $node})
  WITH entity MATCH (entity)<-[:SUBJECT|OBJECT]-(fact)<-[:ASSERTS]-(entry:Entry)
  WHERE fact.retracted_at IS NULL RETURN entry
  UNION MATCH (thread:Thread {id: $node}) WITH thread MATCH (thread)-[:CONTAINS]->(entry)
  RETURN entry
}
RETURN entry.agent AS agent, count(entry) AS entries,
       count(CASE toLower(entry.entry_type) WHEN 'decision' THEN 1 END) AS decisions,
       count(DISTINCT entry.thread_key) AS threads, left(max(entry.timestamp), 10) AS latest
ORDER BY entries DESC, decisions DESC, latest DESC, agent
