// What some entries assert: the entry's id, the fact's, and the quote.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
WITH entry MATCH (entry)-[asserts:ASSERTS]->(fact)
RETURN collect([entry.entry_id, fact.id, asserts.quote])
