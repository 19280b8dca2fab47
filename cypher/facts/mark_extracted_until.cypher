// Note that an extractor has read every source up to a revision.
// $extractor: its name. $revision: that revision.
MATCH (store:Store)
SET store.mined_by = $extractor, store.mined_until = $revision
