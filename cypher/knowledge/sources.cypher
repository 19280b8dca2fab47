// The text of some sources.
// $keys: entry keys or record ids.
UNWIND $keys AS key
OPTIONAL MATCH (entry:Entry {key: key})
OPTIONAL MATCH (record:Record {id: key})
WITH key, coalesce(entry, record) AS source WHERE source IS NOT NULL
RETURN collect([
  key, source.id, source.digest, source.instant, coalesce(source.title, ''),
  coalesce(source.body, source.text)
])
