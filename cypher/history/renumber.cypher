// Put some months' commits in order of time, and give each month its count and dates.
// $keys: thread keys.
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
UNWIND $keys AS key
MATCH (thread:Thread {key: key})
WITH revision, thread MATCH (thread)-[:CONTAINS]->(entry:Entry) WHERE entry.local
WITH revision, thread, entry ORDER BY entry.instant, entry.key
WITH revision, thread, collect(entry) AS entries
WITH revision, thread, entries, entries[0] AS first, entries[size(entries) - 1] AS last
SET thread.entry_count = size(entries), thread.created = first.timestamp,
    thread.last_updated = last.timestamp, thread.instant = last.instant,
    thread.last_agent = last.agent, thread.revision = revision
WITH revision, entries UNWIND range(0, size(entries) - 1) AS place
WITH revision, place, entries[place] AS entry WHERE entry.index <> place
SET entry.index = place, entry.revision = revision
