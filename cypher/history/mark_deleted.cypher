// Note which files the history has deleted.
// $files: [path, true or null].
UNWIND $files AS row
MATCH (file:File {path: row[0]})
SET file.deleted = row[1]
