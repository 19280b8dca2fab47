// The ids of the commits that changed a symbol, and of the entries that name it.
// $key: the symbol's key.
MATCH (symbol:Symbol {key: $key})
WITH symbol MATCH (symbol)<-[:CHANGED|MENTIONS]-(entry)
RETURN collect(DISTINCT entry.entry_id)
