// The references and supersessions that start at one entry, as thread_links gives them.
// $key: the entry's key.
MATCH (entry:Entry {key: $key})
WITH entry MATCH (entry)-[link:REFERENCES|SUPERSEDES|AMENDS]->(target)
WHERE coalesce(target.thread_topic, target.topic) IS NOT NULL AND target.id IS NOT NULL
  AND target.local IS NULL AND link.derived IS NULL
RETURN collect(DISTINCT [entry.id, coalesce(link.named, target.id), toLower(type(link)), link.mention])
