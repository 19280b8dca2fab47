// For each source kind, local or not: [kind, is local, threads, entries].
MATCH (thread:Thread) WHERE thread.source_kind IS NOT NULL AND thread.unmerged IS NULL
WITH thread.source_kind AS kind, thread.local IS NOT NULL AS is_local,
     count(thread) AS threads, toInteger(sum(thread.entry_count)) AS entries
ORDER BY kind, is_local
RETURN collect([kind, is_local, threads, entries])
