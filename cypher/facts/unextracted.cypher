// The keys of the sources that an extractor has not read as they are now, oldest first.
// A commit tells of one change, and seldom of what still holds, so it is no source.
// $extractor: its name. $since: a revision up to which it has read everything.
// $kinds: the kinds of record that are sources. $private_too: whether private conversations are.
CALL {
  MATCH (source:Entry) WHERE source.revision > $since RETURN source
  UNION ALL
  MATCH (source:Record) WHERE source.revision > $since RETURN source
}
WITH source WHERE source.unmerged IS NULL AND (source.kind IS NULL OR source.kind IN $kinds)
  AND coalesce(source.source_kind, '') <> 'commit'
  AND ($private_too OR source.local IS NULL OR source.source_kind <> 'conversation')
  AND NOT ($extractor + ':' + source.digest) IN coalesce(source.mined, [])
WITH source ORDER BY source.instant, source.id
RETURN collect(coalesce(source.key, source.id))
