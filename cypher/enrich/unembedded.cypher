// The keys of the entries that lack vectors: decisions, the team's own, and then the rest,
// each newest first. Bots and merges come last.
// $since: only those changed after this revision. $threads: only in these threads, or null.
// $model: the embedding model. $replace: whether another model's vectors count as missing.
// $private_too: whether private conversations count.
MATCH (entry:Entry) WHERE entry.revision > $since
WITH entry WHERE entry.vector_model IS NULL OR ($replace AND entry.vector_model <> $model)
WITH entry WHERE $threads IS NULL OR entry.thread_key IN $threads
WITH entry WHERE $private_too OR entry.local IS NULL OR entry.source_kind <> 'conversation'
WITH entry ORDER BY toLower(entry.entry_type) <> 'decision', entry.source_kind IS NOT NULL,
  entry.role IN ['bot', 'merge', 'sweep'], entry.instant DESC
RETURN collect(entry.key)
