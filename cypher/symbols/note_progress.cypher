// Note how far the diffs have been read.
// $read_at: the state of the commits, or ''. $unread: a count, or null. $mentions_at: a revision.
MATCH (store:Store)
SET store.diffs_at = $read_at, store.mentions_at = $mentions_at, store.unread_diffs = $unread
