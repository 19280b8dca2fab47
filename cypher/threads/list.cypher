// Threads with where their markdown is, newest first.
// $keys: thread keys. $checkout: whose markdown location to give.
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
OPTIONAL MATCH (seen:Seen {slot: $checkout + thread.key})
WITH thread, seen ORDER BY thread.instant DESC, thread.key
RETURN collect(thread {
  .id, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .summary,
  .last_agent, .tags, path: seen.markdown
})
