// Invalidate every cache, in every checkout, because derived data was removed.
// $epoch: a new id.
MATCH (store:Store)
SET store.epoch = $epoch
