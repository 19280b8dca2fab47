// The keys of a few entries that are dated after an instant.
// $instant: that instant.
MATCH (entry:Entry) WHERE entry.instant > $instant AND entry.unmerged IS NULL AND entry.local IS NULL
WITH entry ORDER BY entry.key LIMIT 10
RETURN collect(entry.key)
