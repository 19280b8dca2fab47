// Invalidate every cache, in every checkout, because derived data was removed.
// The journal's files may hold some of it, so they are out of step too.
// $epoch: a new id.
MATCH (store:Store)
SET store.epoch = $epoch, store.journal_version = coalesce(store.journal_version, 0) + 1
