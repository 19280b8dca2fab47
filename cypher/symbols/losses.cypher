// The commits that removed or renamed the symbols with some names, newest first.
// $names: names without their classes.
UNWIND $names AS name
MATCH (symbol:Symbol) WHERE name IN symbol.names
WITH name, symbol MATCH (symbol)<-[change:CHANGED]-(commit) WHERE change.was = name
WITH name, change, commit, symbol ORDER BY commit.instant DESC, symbol.id
RETURN collect([name, change.kind, commit.key, commit.entry_id, commit.title, symbol.key, symbol.path,
  symbol.name])
