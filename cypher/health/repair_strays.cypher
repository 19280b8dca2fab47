// Put entries back in their threads, and remove references that lead nowhere.
CALL {
  MATCH (entry:Entry) WHERE indegree(entry, 'CONTAINS') = 0 AND entry.unmerged IS NULL
  MERGE (thread:Thread {key: entry.thread_key})
  CREATE (thread)-[:CONTAINS]->(entry)
}
CALL {
  MATCH (:Entry)-[link:REFERENCES|SUPERSEDES|AMENDS]->(target) WHERE NOT (target:Entry OR target:Thread)
  DELETE link
}
