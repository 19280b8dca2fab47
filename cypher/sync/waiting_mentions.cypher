// Entries that mention something that they have no edge to.
// $targets: only mentions of these, or null for all when there are too many to compare here.
MATCH (entry:Entry)
WHERE entry.mentions IS NOT NULL
  AND ($targets IS NULL OR any(target IN entry.mentions WHERE target IN $targets))
OPTIONAL MATCH (entry)-[:REFERENCES|SUPERSEDES|AMENDS|REVERTS|MAY_REPLACE]->(linked)
WITH entry, collect(CASE WHEN linked:Thread THEN 'thread:' + linked.key ELSE linked.id END) AS made
WITH entry, [target IN entry.mentions WHERE NOT target IN made] AS waiting
WHERE size(waiting) > 0
RETURN collect([entry.thread_key, entry.entry_id, waiting])
