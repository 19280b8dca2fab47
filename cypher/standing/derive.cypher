// Change the edges that are derived from statements and from the journal's links.
// $stale, $supersedes, $amends, $dismisses: [newer entry id, relation, older entry id, mention].
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
CALL {
  WITH revision UNWIND $stale AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (newer)-[old:SUPERSEDES|AMENDS|DISMISSES]->(older)
  WHERE old.derived AND toLower(type(old)) = link[1] AND older.entry_id = link[2]
  SET newer.revision = revision
  DELETE old
}
CALL {
  WITH revision UNWIND $supersedes AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (older:Entry {entry_id: link[2]})
  MERGE (newer)-[:SUPERSEDES {mention: link[3], derived: true}]->(older)
  SET newer.revision = revision
}
CALL {
  WITH revision UNWIND $amends AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (older:Entry {entry_id: link[2]})
  MERGE (newer)-[:AMENDS {mention: link[3], derived: true}]->(older)
  SET newer.revision = revision
}
CALL {
  WITH revision UNWIND $dismisses AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (older:Entry {entry_id: link[2]})
  MERGE (newer)-[:DISMISSES {mention: link[3], derived: true}]->(older)
  SET newer.revision = revision
}
