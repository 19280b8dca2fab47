// Threads with where their markdown is, newest first.
// $statuses, $balls: the values to allow, or null for any. $most: how many.
// $checkout: whose markdown location to give.
MATCH (thread:Thread)
WHERE thread.topic IS NOT NULL AND thread.unmerged IS NULL
  AND ($statuses IS NULL OR thread.status IN $statuses) AND ($balls IS NULL OR thread.ball IN $balls)
WITH thread ORDER BY thread.instant DESC, thread.key LIMIT $most
OPTIONAL MATCH (seen:Seen {slot: $checkout + thread.key})
WITH thread, seen ORDER BY thread.instant DESC, thread.key
RETURN collect(thread {
  .id, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .summary,
  .last_agent, .tags, path: seen.markdown
})
