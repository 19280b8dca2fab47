// The keys of the entries that lack a summary, newest first.
// $since: only those changed after this revision. $threads: only in these threads, or null.
// $summariser: the chat model, or null. It has one try at each entry that has only an extract.
// It gets no sources: they are many, and some are private.
MATCH (entry:Entry) WHERE entry.revision > $since
WITH entry WHERE entry.summary_by IS NULL OR ($summariser IS NOT NULL AND entry.unmerged IS NULL
  AND entry.source_kind IS NULL
  AND entry.summary_by = 'extract' AND coalesce(entry.summary_tried, '') <> $summariser)
WITH entry WHERE $threads IS NULL OR entry.thread_key IN $threads
WITH entry ORDER BY entry.instant DESC
RETURN collect(entry.key)
