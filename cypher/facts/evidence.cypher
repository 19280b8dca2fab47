// For each source that has evidence or its writer's facts: its key, its content hash, the evidence
// that counts here, and those facts.
// $ids: node ids.
UNWIND $ids AS id
OPTIONAL MATCH (note:Note {source: id}) WHERE note.kind = 'evidence'
WITH id, count(note) AS found, collect(CASE WHEN note.unmerged IS NULL THEN note.record END) AS notes
OPTIONAL MATCH (entry:Entry {entry_id: substring(id, 6)})
OPTIONAL MATCH (record:Record {id: id})
WITH id, found, notes, coalesce(entry, record) AS source
WHERE source IS NOT NULL AND (found > 0 OR source.given_facts IS NOT NULL)
RETURN collect([
  coalesce(source.key, id), source.digest,
  CASE WHEN source.unmerged IS NULL THEN notes ELSE [] END,
  CASE WHEN source.unmerged IS NULL THEN source.given_facts END
])
