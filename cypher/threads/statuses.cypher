// How many threads have each status.
MATCH (thread:Thread)
WITH thread.status AS status, count(thread) AS threads ORDER BY status
RETURN collect([status, threads])
