// The keys of the entries, other than commits, whose text has one of some words.
// $words: the words.
MATCH (thread:Thread) WHERE coalesce(thread.source_kind, '') <> 'commit'
WITH thread MATCH (thread)-[:CONTAINS]->(entry)
UNWIND $words AS word
WITH entry, word WHERE entry.body CONTAINS word OR entry.title CONTAINS word
RETURN collect(DISTINCT entry.key)
