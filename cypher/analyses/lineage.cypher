// A decision's lineage: what it replaced, what replaced it, and its references.
// $entry: the decision, or any other entry.
MATCH (start:Entry {entry_id: substring($entry, size('entry:'))})
CALL {
  WITH start RETURN start AS found, 'this entry' AS relation, 0 AS rank
  UNION WITH start MATCH (start)-[:SUPERSEDES*]->(found)
  RETURN found, 'predecessor' AS relation, 1 AS rank
  UNION WITH start MATCH (start)<-[:SUPERSEDES*]-(found)
  RETURN found, 'successor' AS relation, 2 AS rank
  UNION WITH start MATCH (start)-[:REFERENCES]->(found)
  RETURN found, 'referenced' AS relation, 3 AS rank
  UNION WITH start MATCH (start)<-[:REFERENCES]-(found)
  RETURN found, 'refers to it' AS relation, 4 AS rank
}
WITH found, relation ORDER BY rank
WITH found, collect(relation)[0] AS relation, coalesce(found.timestamp, found.created) AS time
ORDER BY found:Entry, found.instant, found.id
RETURN left(time, 10) AS date, relation, coalesce(found.thread_topic, found.topic) AS thread,
       found.title AS title, found.id AS id
