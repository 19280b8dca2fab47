// The keys of the entries that a model embedded after a revision.
// $since: that revision. $model: that model.
MATCH (entry:Entry) WHERE entry.revision > $since
WITH entry WHERE entry.embedded_at > $since AND entry.vector_model = $model
RETURN collect(entry.key)
