// Make the next command read every document, commit and private conversation again.
// $state: JSON in which no source has been read to its end.
CALL { MATCH (thread:Thread) WHERE thread.local SET thread.signature = '' }
MATCH (store:Store) WHERE store.sources IS NOT NULL
SET store.sources = $state
