// The entries that cite some files: [key, whether superseded, whether a decision, instant, paths].
// $paths: the files.
UNWIND $paths AS path
MATCH (file:File {path: path})
WITH file MATCH (file)<-[:CITES]-(entry)
WITH entry, collect(file.path) AS paths
RETURN collect([
  entry.key, indegree(entry, 'SUPERSEDES') > 0, toLower(entry.entry_type) = 'decision',
  entry.instant, paths
])
