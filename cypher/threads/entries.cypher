// Entries as they read today, each after its key.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
RETURN collect([entry.key, entry {
  .id, .entry_id, .thread_topic, .index, .agent, .role, .entry_type, .title, .body, .timestamp,
  .summary, .tags, /*optional_fields*/, is_decision: entry.decides
}])
