// The revision, the number of entries, and the entries and threads that changed after $since.
// Last come the keys of the local ones that were removed since.
CALL db.meta.stats() YIELD labels
MATCH (store:Store)
// Each list has a subquery of its own: as a grouping key it would be hashed for each row.
CALL { MATCH (entry:Entry) WHERE entry.revision > $since RETURN collect(entry.key) AS entries }
CALL {
  MATCH (thread:Thread) WHERE thread.revision > $since
  RETURN collect([
    thread.key, thread.topic, thread.title,
    CASE thread.summary_by WHEN 'extract' THEN '' ELSE thread.summary END,
    thread.status, thread.instant, coalesce(thread.source_kind, '')
  ]) AS threads
}
CALL { MATCH (gone:Gone) WHERE gone.revision > $since RETURN collect(gone.key) AS removed }
RETURN store.revision, coalesce(labels.Entry, 0), entries, threads, removed
