// Keep the evidence of local entries beside the journal, and leave the task of deriving facts.
// $notes: properties, with `unshared` on evidence that the journal is yet to get.
// $arrived: their sources.
MATCH (store:Store)
SET store.revision = store.revision + 1, store.has_local_facts = true
WITH store.revision AS revision
CALL {
  UNWIND $notes AS row
  MERGE (note:Note {id: row.id}) ON CREATE SET note += row, note.local = true
}
CREATE (:Due {revision: revision, arrived: $arrived, forgotten: []})
