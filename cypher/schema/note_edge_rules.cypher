// Note that every entry's edges follow the rules of this version.
// $version: that version.
MATCH (store:Store)
SET store.edge_rules = $version, store.schema = 2
