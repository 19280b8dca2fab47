// This checkout's decisions, newest first: [key, cited paths, [id, title, relation] of what each replaced].
// An entry of any type that supersedes a decision stands in its place, so it is listed too,
// unless it is an import's note that the decision left its source.
CALL {
  MATCH (entry:Entry {decides: true}) RETURN entry
  UNION MATCH (retired:Entry {decides: true}) WITH retired MATCH (entry:Entry)-[:SUPERSEDES]->(retired)
  WHERE NOT entry.entry_id STARTS WITH 'removed-' RETURN entry
}
WITH entry WHERE entry.unmerged IS NULL
OPTIONAL MATCH (entry)-[:CITES]->(file:File)
WITH entry, collect(file.path) AS paths
OPTIONAL MATCH (entry)-[link:SUPERSEDES|AMENDS]->(older:Entry)
WITH entry, paths,
  collect(DISTINCT CASE WHEN older IS NOT NULL THEN [older.id, older.title, toLower(type(link))] END) AS replaced
ORDER BY entry.instant DESC, entry.key
RETURN collect([entry.key, paths, replaced])
