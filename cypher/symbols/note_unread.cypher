// Note how many commits are still to be read.
// $unread: that count.
MATCH (store:Store)
SET store.unread_diffs = $unread
