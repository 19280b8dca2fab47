// The entries that a statement could mean: every decision, some entries, and the only entry of some
// threads. Each is [entry id, thread key, instant, document's path, decides, is superseded].
// $ids: entry ids. $threads: thread keys.
CALL {
  MATCH (entry:Entry {decides: true}) RETURN entry
  UNION UNWIND $ids AS id MATCH (entry:Entry {entry_id: id}) RETURN entry
  UNION UNWIND $threads AS key MATCH (thread:Thread {key: key}) WHERE thread.entry_count = 1
  WITH thread MATCH (thread)-[:CONTAINS]->(entry) RETURN entry
}
WITH entry WHERE entry.unmerged IS NULL
OPTIONAL MATCH (entry)<-[link:SUPERSEDES]-() WHERE link.derived IS NULL
WITH entry, count(link) > 0 AS is_superseded
RETURN collect([entry.entry_id, entry.thread_key, entry.instant,
  CASE entry.source_kind WHEN 'document' THEN entry.source_ref END, entry.decides IS NOT NULL, is_superseded])
