// Entries in no thread, and references that lead to neither an entry nor a thread.
OPTIONAL MATCH (entry:Entry) WHERE indegree(entry, 'CONTAINS') <> 1 AND entry.unmerged IS NULL
WITH count(entry) AS orphans
OPTIONAL MATCH (entry:Entry)-[link:REFERENCES|SUPERSEDES|AMENDS]->(target) WHERE NOT (target:Entry OR target:Thread)
RETURN orphans, count(link)
