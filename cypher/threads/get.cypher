// Some threads, with where their markdown is.
// $keys: thread keys. $checkout: whose markdown location to give.
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
OPTIONAL MATCH (seen:Seen {slot: $checkout + thread.key})
RETURN collect(thread {
  .id, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .summary,
  .last_agent, .tags, path: seen.markdown
})
