// Threads with where their markdown is, newest first.
// $statuses, $balls: the values to allow, or null for any. $most: how many.
// $kinds: the source kinds to allow, with '' for the team's own threads, or null for any.
// $archived: true for only those that are, false for the others, null for both.
// $checkout: whose markdown location to give.
MATCH (thread:Thread)
WHERE thread.topic IS NOT NULL AND thread.unmerged IS NULL
  AND ($statuses IS NULL OR thread.status IN $statuses) AND ($balls IS NULL OR thread.ball IN $balls)
  AND ($kinds IS NULL OR coalesce(thread.source_kind, '') IN $kinds)
  AND ($archived IS NULL OR $archived = (thread.archived IS NOT NULL))
WITH thread ORDER BY thread.instant DESC, thread.key LIMIT $most
OPTIONAL MATCH (seen:Seen {slot: $checkout + thread.key})
WITH thread, seen ORDER BY thread.instant DESC, thread.key
RETURN collect(thread {
  .id, .topic, .title, .status, .ball, .created, .last_updated, .entry_count, .summary,
  .last_agent, .tags, .source_kind, .source_ref,
  archived: thread.archived IS NOT NULL, path: seen.markdown
})
