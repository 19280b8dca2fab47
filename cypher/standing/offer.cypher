// Replace the offers that `review` found. They are guesses, so they are kept in the graph only.
// $pairs: [newer entry's key, older entry's key].
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
CALL {
  WITH revision MATCH (newer:Entry)-[old:MAY_REPLACE]->() WHERE old.derived
  SET newer.revision = revision
  DELETE old
}
CALL {
  WITH revision UNWIND $pairs AS pair
  MATCH (newer:Entry {key: pair[0]}) WITH revision, pair, newer MATCH (older:Entry {key: pair[1]})
  MERGE (newer)-[link:MAY_REPLACE]->(older) ON CREATE SET link.derived = true
  SET newer.revision = revision
}
