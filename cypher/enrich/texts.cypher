// The content hash, title and body of some entries.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
RETURN collect([key, entry.digest, entry.title, entry.body])
