// The entries that lack a summary or vectors: [key, needs a summary, needs vectors], newest first.
// $since: only those changed after this revision.
// $model: the embedding model, or null. $replace: whether another model's vectors count as missing.
// $summariser: the chat model, or null. It has one try at each entry that has only an extract.
MATCH (entry:Entry) WHERE entry.revision > $since
WITH entry,
     entry.summary_by IS NULL OR ($summariser IS NOT NULL AND entry.summary_by = 'extract'
       AND coalesce(entry.summary_tried, '') <> $summariser) AS summary,
     $model IS NOT NULL AND (entry.vector_model IS NULL
       OR ($replace AND entry.vector_model <> $model)) AS vectors
WHERE summary OR vectors
WITH entry, summary, vectors ORDER BY entry.instant DESC
RETURN collect([entry.key, summary, vectors])
