// The entries that cite some files, with what `why` orders them by.
// $paths: the files.
UNWIND $paths AS path
MATCH (file:File {path: path})
WITH file MATCH (file)<-[:CITES]-(entry)
WITH entry, collect(file.path) AS paths
RETURN collect([
  entry.key, entry.entry_id, paths, entry.instant, coalesce(entry.source_kind, ''), entry.role,
  coalesce(entry.reason_words, 0), coalesce(entry.file_count, 1), entry.pull IS NOT NULL
])
