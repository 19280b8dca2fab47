// The keys of the entries that a model embedded after a revision, private ones apart.
// $since: that revision. $model: that model.
MATCH (entry:Entry) WHERE entry.revision > $since
WITH entry WHERE entry.embedded_at > $since AND entry.vector_model = $model
  AND NOT (entry.local IS NOT NULL AND entry.source_kind = 'conversation')
RETURN collect(entry.key)
