// The threads, newest first, as [key, internal id]. Then the references and the supersessions
// that each thread's entries make, as [key, the key of the thread that each points into].
CALL {
  MATCH (thread:Thread) WHERE thread.unmerged IS NULL AND coalesce(thread.source_kind, '') <> 'commit'
  WITH thread ORDER BY thread.instant DESC, thread.key
  RETURN collect([thread.key, id(thread)]) AS threads
}
CALL {
  MATCH (entry:Entry)-[:REFERENCES]->(target)
  WITH entry.thread_key AS source, collect(coalesce(target.thread_key, target.key)) AS targets
  RETURN collect([source, targets]) AS references
}
CALL {
  MATCH (entry:Entry)-[:SUPERSEDES]->(target)
  WITH entry.thread_key AS source, collect(target.thread_key) AS targets
  RETURN collect([source, targets]) AS supersessions
}
RETURN threads, references, supersessions
