// The keys of the last two entries of the conversation that went on last on a branch, newest first.
// $branch: its name, or '' for none.
MATCH (thread:Thread) WHERE thread.source_kind = 'conversation'
WITH thread ORDER BY thread.instant DESC LIMIT 200
MATCH (thread)-[:CONTAINS]->(entry:Entry)
WHERE entry.local AND coalesce(entry.code_branch, '') = $branch
WITH entry ORDER BY entry.instant DESC LIMIT 2
WITH collect(entry) AS last
RETURN [entry IN last WHERE entry.thread_key = last[0].thread_key | entry.key]
