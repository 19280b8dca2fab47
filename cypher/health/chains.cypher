// The threads whose entries are not one unbroken chain, numbered from 0, of the length on record.
MATCH (thread:Thread) WHERE thread.local IS NULL
OPTIONAL MATCH (thread)-[:CONTAINS]->(entry:Entry)
OPTIONAL MATCH (entry)-[link:FOLLOWED_BY]->(next)
WITH thread, count(DISTINCT entry) AS entries, count(DISTINCT entry.index) AS places,
     max(entry.index) AS last, count(link) AS links,
     count(DISTINCT CASE WHEN next.index = entry.index + 1 AND next.thread_key = thread.key
       THEN entry END) AS sound
WHERE entries <> thread.entry_count OR places <> entries
   OR (entries > 0 AND (last <> entries - 1 OR links <> entries - 1 OR sound <> links))
RETURN collect(thread.topic)
