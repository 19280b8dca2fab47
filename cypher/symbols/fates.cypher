// The commits that added and removed the symbols that some entries name, oldest first.
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key})
WITH entry MATCH (entry)-[:MENTIONS]->(symbol)
WITH entry, symbol MATCH (symbol)<-[change:CHANGED]-(commit)
WHERE change.kind = 'added' OR (change.kind = 'removed' AND symbol.removed)
WITH entry, symbol, change, commit ORDER BY commit.instant, symbol.id
RETURN collect([entry.key, symbol.key, symbol.name, change.kind, commit.instant, commit.key,
  commit.entry_id, commit.title])
