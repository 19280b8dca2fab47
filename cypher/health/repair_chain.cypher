// Rebuild a thread's FOLLOWED_BY edges and positions.
// $key: the thread's key. $entries: the keys of its entries, in order.
MATCH (store:Store), (thread:Thread {key: $key})
SET store.revision = store.revision + 1, thread.entry_count = size($entries)
WITH store.revision AS revision, thread
CALL { UNWIND $entries AS key MATCH (:Entry {key: key})-[old:FOLLOWED_BY]->() DELETE old }
CALL {
  WITH revision UNWIND range(0, size($entries) - 1) AS place
  MATCH (entry:Entry {key: $entries[place]})
  SET entry.index = place, entry.revision = revision
  WITH entry, place WHERE place > 0
  MATCH (earlier:Entry {key: $entries[place - 1]})
  CREATE (earlier)-[:FOLLOWED_BY]->(entry)
}
