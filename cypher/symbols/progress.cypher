// How far the diffs have been read. Until the reading starts, the commits with no diff are counted.
MATCH (store:Store)
CALL {
  WITH store WITH store WHERE store.unread_diffs IS NULL
  MATCH (commit:Commit) WHERE commit.diff IS NULL AND commit.role <> 'merge'
  RETURN count(commit) AS without
}
RETURN coalesce(store.diffs_at, ''), coalesce(store.unread_diffs, without),
  coalesce(store.mentions_at, 0)
