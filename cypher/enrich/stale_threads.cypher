// The threads whose summary is of an earlier text, or is an extract that a model could better.
// $since: only those changed after this revision. $extracts_too: whether extracts count.
// $threads: only these keys, or null.
MATCH (thread:Thread) WHERE thread.revision > $since
WITH thread WHERE thread.entry_count > 0 AND thread.source_kind IS NULL
  AND ($threads IS NULL OR thread.key IN $threads)
  AND (thread.summary_of <> thread.digest OR ($extracts_too AND thread.summary_by = 'extract'))
RETURN collect(thread.key)
