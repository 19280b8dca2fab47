// Note that every thread follows the routes, unless a later commit has changed them again.
// $due: the revision that asked for it.
MATCH (store:Store) WHERE store.reroute_at = $due
SET store.reroute_at = null
WITH store SET store.rerouted = null
