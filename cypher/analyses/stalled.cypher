// Unclosed threads that have gone quiet, longest first, and whom each is waiting for.
// $days = 14: quiet for at least this many days.
MATCH (thread:Thread)
WHERE NOT toUpper(thread.status) IN [/*closed_statuses*/] AND thread.unmerged IS NULL
  AND thread.source_kind IS NULL
WITH thread, (timestamp() - thread.instant / 1000) / 86400000.0 AS quiet
WHERE quiet >= $days
WITH thread, quiet ORDER BY thread.instant, thread.key
RETURN toInteger(quiet) AS days_quiet, thread.topic AS thread, thread.status AS status,
       thread.ball AS ball, thread.last_agent AS last_agent, thread.entry_count AS entries
