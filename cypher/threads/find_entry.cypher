// The keys of the entries with an id. A thread file that was copied can give one id two.
// $ids: spellings of the id. $key: only in the thread with this key, or null.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id})
WITH entry WHERE $key IS NULL OR entry.thread_key = $key
WITH entry ORDER BY entry.key
RETURN collect(entry.key)
