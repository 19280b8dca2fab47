// How many threads have each status.
MATCH (thread:Thread) WHERE thread.unmerged IS NULL
WITH thread.status AS status, count(thread) AS threads ORDER BY status
RETURN collect([status, threads])
