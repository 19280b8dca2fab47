// How many entries have vectors, how many await them, and how many await them or a summary.
// $model: what the name of the embedding model starts with, or null. $summariser: the chat model, or null.
// $private_too: whether that model may embed private conversations.
MATCH (entry:Entry)
WITH entry, $model IS NOT NULL AND NOT coalesce(entry.vector_model, '') STARTS WITH $model AS unembedded,
  $private_too OR entry.local IS NULL OR entry.source_kind <> 'conversation' AS is_due
RETURN count(CASE WHEN entry.vectors <> '' AND NOT unembedded THEN 1 END),
       count(CASE WHEN unembedded AND is_due THEN 1 END),
       count(CASE WHEN (unembedded AND is_due) OR entry.summary_by IS NULL
         OR ($summariser IS NOT NULL AND entry.unmerged IS NULL AND entry.summary_by = 'extract'
           AND entry.source_kind IS NULL
           AND coalesce(entry.summary_tried, '') <> $summariser) THEN 1 END)
