// The stored links of some local entries, as [key, JSON].
// $keys: entry keys.
UNWIND $keys AS key
MATCH (entry:Entry {key: key}) WHERE entry.links IS NOT NULL
RETURN collect([key, entry.links])
