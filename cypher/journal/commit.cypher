// Add lines to the journal. It is a set, so there is no revision to expect.
// $records, $notes: properties. $home: the origin of new ones.
// $arrived, $forgotten: the work this leaves. $pending: [checkout] or []. $key: the journal's key.
MATCH (store:Store)
SET store.revision = store.revision + 1,
    store.journal_version = coalesce(store.journal_version, 0) + 1
WITH store.revision AS revision
CALL {
  WITH revision UNWIND $records AS row
  MERGE (record:Record {id: row.id}) ON CREATE SET record.home = $home
  SET record += row, record.revision = revision, record.unmerged = null
}
CALL {
  UNWIND $notes AS row
  MERGE (note:Note {id: row.id})
  SET note += row, note.home = coalesce(note.home, $home)
  FOREACH (step IN [{unmerged: null}, {local: null}, {unshared: null}] | SET note += step)
}
CALL { UNWIND $pending AS checkout MERGE (:Pending {checkout: checkout, key: $key, topic: $key}) }
WITH revision WHERE size($arrived) + size($forgotten) > 0
CREATE (:Due {revision: revision, arrived: $arrived, forgotten: $forgotten})
