// Change the reverts and relands that follow from the diffs.
// $stale, $new: [newer hash, type, older hash].
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
CALL {
  WITH revision UNWIND $stale AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (newer)-[old:REVERTS|RELANDS]->(older)
  WHERE old.derived AND type(old) = link[1] AND older.entry_id = link[2]
  SET newer.revision = revision
  DELETE old
}
CALL {
  WITH revision UNWIND [link IN $new WHERE link[1] = 'REVERTS'] AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH revision, link, newer
  MATCH (older:Entry {entry_id: link[2]})
  MERGE (newer)-[:REVERTS {mention: 'Its diff is the exact inverse.', derived: true}]->(older)
  SET newer.revision = revision
}
CALL {
  UNWIND [link IN $new WHERE link[1] = 'RELANDS'] AS link
  MATCH (newer:Entry {entry_id: link[0]}) WITH link, newer
  MATCH (older:Entry {entry_id: link[2]})
  MERGE (newer)-[:RELANDS {derived: true}]->(older)
}
