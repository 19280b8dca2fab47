// Note how far each local source has been read.
// $state: JSON.
MATCH (store:Store)
SET store.sources = $state
