// Entries as they read today: [key, entry, its thread's status, whether it is unmerged or has an
// offer or an edge that bears on standing].
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
WITH entry OPTIONAL MATCH (thread:Thread {key: entry.thread_key})
RETURN collect([entry.key, entry {
  .id, .entry_id, .thread_topic, .index, .agent, .role, .entry_type, .title, .body, .timestamp,
  .summary, .tags, /*optional_fields*/, is_decision: entry.decides
}, coalesce(thread.status, ''), entry.unmerged IS NOT NULL OR outdegree(entry, 'MAY_REPLACE')
  + indegree(entry, 'SUPERSEDES', 'AMENDS', 'REVERTS') > 0])
