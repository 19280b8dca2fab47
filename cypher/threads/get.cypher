// Some threads, with where their markdown is.
// $keys: thread keys. $checkout: whose markdown location to give.
// $unmerged: whether to include threads that only another branch has.
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
WITH thread WHERE $unmerged OR thread.unmerged IS NULL
OPTIONAL MATCH (seen:Seen {slot: $checkout + thread.key})
RETURN collect(thread {
  .id, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .summary,
  .last_agent, .tags, .source_kind, .source_ref,
  archived: thread.archived IS NOT NULL, path: seen.markdown
})
