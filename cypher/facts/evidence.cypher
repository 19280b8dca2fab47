// For each source that has evidence: its id, its content hash, and the evidence that counts here.
// $ids: node ids.
UNWIND $ids AS id
MATCH (note:Note {source: id}) WHERE note.kind = 'evidence'
WITH id, collect(CASE WHEN note.unmerged IS NULL THEN note.record END) AS notes
OPTIONAL MATCH (entry:Entry {entry_id: substring(id, 6)})
OPTIONAL MATCH (record:Record {id: id})
WITH id, notes, coalesce(entry, record) AS source WHERE source IS NOT NULL
RETURN collect([
  id, coalesce(source.key, id), source.digest,
  CASE WHEN source.unmerged IS NULL THEN notes ELSE [] END
])
