// The revision, the number of entries, and the entries and threads that changed after $since.
// Last come the keys of the local ones that were removed since.
CALL db.meta.stats() YIELD labels
MATCH (store:Store)
OPTIONAL MATCH (entry:Entry) WHERE entry.revision > $since
WITH store.revision AS revision, coalesce(labels.Entry, 0) AS total, collect(entry.key) AS entries
OPTIONAL MATCH (thread:Thread) WHERE thread.revision > $since
WITH revision, total, entries, collect(thread) AS threads
CALL { MATCH (gone:Gone) WHERE gone.revision > $since RETURN collect(gone.key) AS removed }
RETURN revision, total, entries, [thread IN threads | [
  thread.key, thread.topic, thread.title,
  CASE thread.summary_by WHEN 'extract' THEN '' ELSE thread.summary END,
  thread.status, thread.instant, coalesce(thread.source_kind, '')
]], removed
