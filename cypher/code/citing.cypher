// The entries that cite some files, as [key, paths], and how many there are.
// Standing decisions come first and superseded, then unmerged, entries last, the newest first among each.
// $paths: the files. $most: how many to give.
UNWIND $paths AS path
MATCH (file:File {path: path})
WITH file MATCH (file)<-[:CITES]-(entry)
WITH entry, collect(file.path) AS paths
WITH entry, paths, indegree(entry, 'SUPERSEDES') > 0 AS is_superseded
ORDER BY entry.unmerged IS NOT NULL, is_superseded, toLower(entry.entry_type) <> 'decision', entry.instant DESC, entry.key
WITH collect([entry.key, paths]) AS found
RETURN found[0..CASE WHEN $most < size(found) THEN $most ELSE size(found) END], size(found)
