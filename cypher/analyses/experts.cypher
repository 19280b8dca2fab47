// Who knows about an entity, a file or a thread: the agents who wrote most about it or changed it.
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
WITH entry WHERE entry.source_kind IS NULL OR NOT entry.role IN ['bot', 'sweep', 'merge']
RETURN entry.agent AS agent, count(entry) - count(entry.file_count) AS entries,
       count(entry.decides) AS decisions,
       count(DISTINCT CASE WHEN entry.file_count IS NULL THEN entry.thread_key END) AS threads,
       left(max(entry.timestamp), 10) AS latest, count(entry.file_count) AS commits
ORDER BY entries + commits DESC, decisions DESC, latest DESC, agent
