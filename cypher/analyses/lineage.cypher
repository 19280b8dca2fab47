// A decision's lineage: what it replaced, what replaced it, and its references.
// $entry: the decision, or any other entry.
// then: add the standing of id
// A pattern of any length would follow every path, and those double with each shared predecessor.
MATCH (start:Entry {entry_id: substring($entry, size('entry:'))})
CALL {
  WITH start RETURN start AS found, 'this entry' AS relation, 0 AS rank
  UNION WITH start MATCH (:Entry)-[:SUPERSEDES|AMENDS]->(found:Entry)
  WITH DISTINCT start, found
  WITH found, shortestPath((start)-[:SUPERSEDES|AMENDS*]->(found)) AS way WHERE way IS NOT NULL
  RETURN found, 'predecessor' AS relation, 1 AS rank
  UNION WITH start MATCH (found:Entry)-[:SUPERSEDES|AMENDS]->(:Entry)
  WITH DISTINCT start, found
  WITH found, shortestPath((found)-[:SUPERSEDES|AMENDS*]->(start)) AS way WHERE way IS NOT NULL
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
