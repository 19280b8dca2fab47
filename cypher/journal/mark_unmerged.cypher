// Mark lines of the journal as another branch's, or as this checkout's again.
// A source whose evidence leaves must be extracted again.
// $ids: node ids. $unmerged: true or null. $arrived: the sources and overrides that this bears on.
MATCH (store:Store)
SET store.revision = store.revision + 1, store.journal_version = store.journal_version + 1,
    store.mined_until = 0
WITH store.revision AS revision
CALL { UNWIND $ids AS id MATCH (record:Record {id: id}) SET record.unmerged = $unmerged }
CALL { UNWIND $ids AS id MATCH (note:Note {id: id}) SET note.unmerged = $unmerged }
CALL {
  UNWIND $arrived AS id
  OPTIONAL MATCH (entry:Entry {entry_id: substring(id, 6)})
  OPTIONAL MATCH (record:Record {id: id})
  WITH coalesce(entry, record) AS source WHERE source IS NOT NULL AND $unmerged
  SET source.mined = null
}
CREATE (:Due {revision: revision, arrived: $arrived, forgotten: []})
