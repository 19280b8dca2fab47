// The entries that cite files and are not superseded: [key, instant, branch, commit, paths, text].
// A name in backticks cites its symbol's file.
// Of sources, only decisions count, and not for their own files.
// $type: the entry type in lower case, or null for any.
MATCH (entry:Entry)
WHERE ($type IS NULL OR toLower(entry.entry_type) = $type
  OR ($type = 'decision' AND entry.decides IS NOT NULL)) AND indegree(entry, 'SUPERSEDES') = 0
  AND entry.unmerged IS NULL AND (entry.source_kind IS NULL OR entry.entry_type = 'Decision')
WITH entry MATCH (entry)-[link:CITES|MENTIONS]->(cited)
WHERE cited.path <> coalesce(entry.source_ref, '') AND (type(link) = 'CITES' OR entry.body CONTAINS '`')
WITH entry, collect(DISTINCT cited.path) AS paths ORDER BY entry.instant DESC, entry.key
RETURN collect([entry.key, entry.instant, entry.code_branch, entry.code_commit, paths,
  entry.title + '\n' + entry.body])
