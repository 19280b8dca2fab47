// Change some local threads, whole or not at all.
// $token: names this change, so that sending it twice is safe.
// $deleted, $retired: the keys of entries and of threads to remove. The index learns of each by a Gone.
// $paths: the files that the entries cite. $only_committed: true for history, else null.
// $threads: [properties in steps, [properties, paths] of each new entry].
// Commits are many, so they get their label as they are created, which is far quicker.
// $updated: [properties in steps, paths].
// $chain: [earlier key, later key], which replace the earlier one's link. $tasks: the work left.
MATCH (store:Store) WHERE coalesce(store.last_save, '') <> $token
SET store.revision = store.revision + 1, store.last_save = $token
WITH store.revision AS revision
CALL {
  WITH revision UNWIND $deleted AS key
  MATCH (entry:Entry {key: key})
  DETACH DELETE entry
  CREATE (:Gone {key: key, revision: revision})
}
CALL {
  WITH revision UNWIND $retired AS key
  MATCH (thread:Thread {key: key}) WHERE outdegree(thread) = 0
  DETACH DELETE thread
  CREATE (:Gone {key: key, revision: revision})
}
CALL {
  UNWIND $paths AS path
  MERGE (file:File {path: path})
  ON CREATE SET file.id = 'file:' + path, file.only_committed = $only_committed
  ON MATCH SET file.only_committed = CASE WHEN $only_committed THEN file.only_committed END
}
CALL { UNWIND $updated AS row MATCH (:Entry {key: row[0][0].key})-[old:CITES|FOLLOWED_BY]->() DELETE old }
/*include sync/remove_labels*/
CALL { UNWIND $chain AS pair MATCH (:Entry {key: pair[0]})-[old:FOLLOWED_BY]->() DELETE old }
CALL {
  WITH revision UNWIND $threads AS pair
  MERGE (thread:Thread {key: pair[0][0].key})
  SET thread.revision = revision
  FOREACH (step IN pair[0] | SET thread += step)
  WITH thread, revision, pair[1] AS rows UNWIND rows AS row
  CREATE (thread)-[:CONTAINS]->(entry:Entry/*label*/)
  SET entry = row[0], entry.revision = revision
  WITH entry, row[1] AS paths UNWIND paths AS path
  MATCH (file:File {path: path})
  CREATE (entry)-[:CITES]->(file)
}
CALL {
  WITH revision UNWIND $updated AS row
  MATCH (entry:Entry {key: row[0][0].key})
  SET entry.revision = revision
  FOREACH (step IN row[0] | SET entry += step)
  WITH entry, row[1] AS paths UNWIND paths AS path
  MATCH (file:File {path: path})
  CREATE (entry)-[:CITES]->(file)
}
CALL {
  UNWIND $chain AS pair
  MATCH (earlier:Entry {key: pair[0]}) MATCH (later:Entry {key: pair[1]})
  CREATE (earlier)-[:FOLLOWED_BY]->(later)
}
/*include sync/add_labels*/
CALL { WITH revision UNWIND $tasks AS row CREATE (due:Due) SET due = row, due.revision = revision }
