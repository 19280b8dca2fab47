// What the search index holds of some entries. An extract only repeats the body, so it is left out.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
OPTIONAL MATCH (entry)-[link:REFERENCES|SUPERSEDES|AMENDS|REVERTS]->(target)
WITH entry, collect(CASE WHEN target IS NOT NULL THEN [
  type(link), target.key
] END) AS links
RETURN collect([
  entry.thread_key, entry.entry_id, entry.index, entry.unmerged IS NOT NULL, entry.instant, [/*filter_values*/],
  entry.title, entry.body,
  CASE entry.summary_by WHEN 'extract' THEN '' ELSE coalesce(entry.summary, '') END,
  coalesce(entry.names, ''),
  coalesce(entry.vector_model, ''), coalesce(entry.vectors, ''), links
])
