// The entries that cite some files, as [entry key, path].
// $paths: the files.
UNWIND $paths AS path
MATCH (file:File {path: path})
WITH file MATCH (file)<-[:CITES]-(entry)
RETURN collect([entry.key, file.path])
