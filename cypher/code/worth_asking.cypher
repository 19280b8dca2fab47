// The keys of the newest decisions, or else of the commits that explain most.
// $most: how many of each.
CALL {
  MATCH (entry:Entry) WHERE entry.entry_type = 'Decision'
  WITH entry ORDER BY entry.instant DESC, entry.key LIMIT $most
  RETURN collect(entry.key) AS decisions
}
CALL {
  MATCH (entry:Entry) WHERE entry.role = 'author' AND entry.reason_words >= 30
  WITH entry ORDER BY entry.instant DESC, entry.key LIMIT $most
  RETURN collect(entry.key) AS commits
}
RETURN decisions + commits
