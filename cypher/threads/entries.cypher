// Entries as they read today: [key, properties, what its standing follows from].
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
OPTIONAL MATCH (newer:Entry)-[link:SUPERSEDES|AMENDS|REVERTS]->(entry)
WITH entry, collect(DISTINCT CASE WHEN newer IS NOT NULL THEN [type(link), newer.entry_id] END) AS links
OPTIONAL MATCH (thread:Thread {key: entry.thread_key})
RETURN collect([entry.key, entry {
  .id, .entry_id, .thread_topic, .index, .agent, .role, .entry_type, .title, .body, .timestamp,
  .summary, .tags, /*optional_fields*/
}, coalesce(thread.status, ''), entry.unmerged IS NOT NULL, links])
