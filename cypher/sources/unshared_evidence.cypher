// The evidence that background work found in this checkout's entries and episodes.
MATCH (note:Note) WHERE note.unshared
OPTIONAL MATCH (entry:Entry {entry_id: substring(note.source, 6)})
OPTIONAL MATCH (record:Record {id: note.source})
WITH note, coalesce(entry, record) AS source WHERE source IS NOT NULL AND source.unmerged IS NULL
RETURN collect(DISTINCT note.record)
