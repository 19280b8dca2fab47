// The threads, newest first, as [key, internal id], and how often each one's entries point at
// another or at its entries, as [key, type, key, count].
CALL {
  MATCH (thread:Thread)
  WITH thread ORDER BY thread.instant DESC, thread.key
  RETURN collect([thread.key, id(thread)]) AS threads
}
CALL {
  MATCH (entry)-[link:REFERENCES|SUPERSEDES]->(target)
  WITH entry.thread_key AS source, type(link) AS kind,
       coalesce(target.thread_key, target.key) AS target, count(link) AS links
  WHERE source <> target
  RETURN collect([source, kind, target, links]) AS links
}
RETURN threads, links
