// How many threads have each status.
// $kinds: as in `list`.
MATCH (thread:Thread) WHERE thread.unmerged IS NULL
  AND ($kinds IS NULL OR coalesce(thread.source_kind, '') IN $kinds)
WITH thread.status AS status, count(thread) AS threads ORDER BY status
RETURN collect([status, threads])
