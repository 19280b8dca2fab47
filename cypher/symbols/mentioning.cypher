// Some entries, as [key, text, the keys of the symbols that it is linked to].
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
OPTIONAL MATCH (entry)-[:MENTIONS]->(symbol)
WITH entry, collect(symbol.key) AS linked
RETURN collect([entry.key, entry.title + '\n' + entry.body, linked])
