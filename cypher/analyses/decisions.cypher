// The decision log, oldest first, with what superseded what. A note that states a decision counts.
// $thread = null: only this topic.
// then: add the standing of entry_id
MATCH (entry:Entry)
WHERE entry.decides IS NOT NULL AND entry.unmerged IS NULL
  AND ($thread IS NULL OR toLower(entry.thread_topic) = toLower(toString($thread)))
OPTIONAL MATCH (entry)-[:SUPERSEDES]->(older)
WITH entry, older ORDER BY older.instant
WITH entry, collect(older.entry_id) AS supersedes
OPTIONAL MATCH (entry)<-[:SUPERSEDES]-(newer)
WITH entry, supersedes, newer ORDER BY newer.instant
WITH entry, supersedes, collect(newer.entry_id) AS superseded_by
ORDER BY entry.instant, entry.entry_id
RETURN left(entry.timestamp, 10) AS date, entry.thread_topic AS thread, entry.title AS title,
       entry.agent AS agent, entry.entry_id AS entry_id, supersedes, superseded_by
