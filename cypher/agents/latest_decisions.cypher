// The keys of the newest decisions, whatever their standing.
// $most: how many.
MATCH (entry:Entry {decides: true})
WITH entry ORDER BY entry.instant DESC, entry.key LIMIT $most
RETURN collect(entry.key)
