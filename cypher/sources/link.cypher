// Replace the links that start at some local entries. Those to issues are `link_issues`' to make.
// $entries: [key, its links as JSON, their targets].
// $references, $supersedes, $amends, $reverts: [entry key, target's entry id, mention].
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
CALL {
  WITH revision UNWIND $entries AS row
  MATCH (entry:Entry {key: row[0]})
  SET entry.links = row[1], entry.revision = revision
  WITH entry, row SET entry.mentions = row[2]
  WITH entry MATCH (entry)-[old:REFERENCES|SUPERSEDES|AMENDS|REVERTS]->() 
  WHERE old.is_own IS NULL AND old.derived IS NULL
  DELETE old
}
CALL {
  UNWIND $references AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:REFERENCES {mention: link[2]}]->(target)
}
CALL {
  UNWIND $supersedes AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:SUPERSEDES {mention: link[2]}]->(target)
}
CALL {
  UNWIND $amends AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:AMENDS {mention: link[2]}]->(target)
}
CALL {
  UNWIND $reverts AS link
  MATCH (target:Entry {entry_id: link[1]})
  WITH link, target WHERE target.unmerged IS NULL MATCH (entry:Entry {key: link[0]})
  CREATE (entry)-[:REVERTS {mention: link[2]}]->(target)
}
