// How many entries have vectors, and how many lack vectors or a summary.
// $model: what the name of the embedding model starts with, or null. $summariser: the chat model, or null.
MATCH (entry:Entry)
WITH entry, $model IS NOT NULL AND NOT coalesce(entry.vector_model, '') STARTS WITH $model AS unembedded
RETURN count(CASE WHEN entry.vectors <> '' AND NOT unembedded THEN 1 END),
       count(CASE WHEN unembedded OR entry.summary_by IS NULL
         OR ($summariser IS NOT NULL AND entry.unmerged IS NULL AND entry.summary_by = 'extract'
           AND entry.source_kind IS NULL
           AND coalesce(entry.summary_tried, '') <> $summariser) THEN 1 END)
