// The text of some sources, and the extraction marks of those that assert something.
// $keys: entry keys or record ids.
UNWIND $keys AS key
OPTIONAL MATCH (entry:Entry {key: key})
OPTIONAL MATCH (record:Record {id: key})
WITH key, coalesce(entry, record) AS source WHERE source IS NOT NULL
RETURN collect([
  key, source.id, source.digest, source.instant, coalesce(source.title, ''),
  coalesce(source.body, source.text), coalesce(source.entry_type, ''),
  CASE WHEN outdegree(source, 'ASSERTS') > 0 THEN source.mined ELSE [] END,
  CASE WHEN source.local THEN source.source_kind END, coalesce(source.source_ref, '')
])
