// Store extractive summaries, unless the entry was reworded or given a better one meanwhile.
// $rows: [entry key, content hash, summary, the chat model that failed on it or null].
UNWIND $rows AS row
MATCH (entry:Entry {key: row[0]})
WHERE entry.digest = row[1] AND coalesce(entry.summary_by, 'extract') = 'extract'
SET entry.summary = row[2], entry.summary_by = 'extract', entry.summary_tried = row[3]
