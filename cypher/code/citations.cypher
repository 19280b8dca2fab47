// The entries that cite files and are not superseded: [key, instant, branch, commit, paths].
// $type: the entry type in lower case, or null for any.
MATCH (entry:Entry)
WHERE ($type IS NULL OR toLower(entry.entry_type) = $type) AND indegree(entry, 'SUPERSEDES') = 0
  AND entry.unmerged IS NULL
WITH entry MATCH (entry)-[:CITES]->(file)
WITH entry, collect(file.path) AS paths ORDER BY entry.instant DESC, entry.key
RETURN collect([entry.key, entry.instant, entry.code_branch, entry.code_commit, paths])
