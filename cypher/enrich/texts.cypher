// The content hash, title, body, kind of source and role of some entries.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
RETURN collect([key, entry.digest, entry.title, entry.body, entry.source_kind, entry.role])
