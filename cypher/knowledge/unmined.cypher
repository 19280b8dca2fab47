// The keys of the sources that an extractor has not read in today's wording, oldest first.
// $extractor: its name. Lessons are advice, not statements of fact, so they are no source.
CALL {
  MATCH (source:Entry) RETURN source
  UNION ALL
  MATCH (source:Record) WHERE source.kind <> 'procedural' RETURN source
}
WITH source WHERE NOT ($extractor + ':' + source.digest) IN coalesce(source.mined, [])
WITH source ORDER BY source.instant
RETURN collect(coalesce(source.key, source.id))
