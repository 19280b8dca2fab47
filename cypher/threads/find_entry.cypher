// The keys of the entries with an id. A thread file that was copied can give one id two.
// $ids: spellings of the id.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id})
WITH entry ORDER BY entry.key
RETURN collect(entry.key)
