// For each source that has evidence: its id, its content hash, and that evidence.
// $ids: node ids.
UNWIND $ids AS id
MATCH (note:Note {source: id}) WHERE note.kind = 'evidence'
WITH id, collect(note.record) AS notes
OPTIONAL MATCH (entry:Entry {entry_id: substring(id, 6)})
OPTIONAL MATCH (record:Record {id: id})
WITH id, notes, coalesce(entry, record) AS source WHERE source IS NOT NULL
RETURN collect([id, coalesce(source.key, id), source.digest, notes])
