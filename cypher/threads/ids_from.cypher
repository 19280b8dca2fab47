// A few entry ids that start alike.
// $starts: spellings of that start.
UNWIND $starts AS start
MATCH (entry:Entry) WHERE entry.entry_id >= start AND entry.entry_id < start + '~'
WITH entry, start WHERE entry.entry_id STARTS WITH start
WITH DISTINCT entry.entry_id AS id LIMIT 6
RETURN collect(id)
