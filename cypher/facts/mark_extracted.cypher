// Note that an extractor has read some sources.
// $sources: [entry key or record id, extractor and content hash].
UNWIND $sources AS row
OPTIONAL MATCH (entry:Entry {key: row[0]})
OPTIONAL MATCH (record:Record {id: row[0]})
WITH row, coalesce(entry, record) AS source
WHERE source IS NOT NULL AND NOT row[1] IN coalesce(source.mined, [])
SET source.mined = coalesce(source.mined, []) + row[1]
