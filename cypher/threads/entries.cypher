// Entries as they read today, each after its key.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
OPTIONAL MATCH (newer:Entry)-[:SUPERSEDES]->(entry)
WITH entry, collect(DISTINCT newer.entry_id) AS superseded_by
RETURN collect([entry.key, entry {
  .id, .entry_id, .thread_topic, .index, .agent, .role, .entry_type, .title, .body, .timestamp,
  .summary, .tags, /*optional_fields*/, superseded_by: superseded_by, standing_by: superseded_by,
  standing: CASE WHEN entry.unmerged THEN 'unmerged' WHEN size(superseded_by) > 0 THEN 'superseded' END
}])
