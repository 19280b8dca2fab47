// The keys of the entries that changed after a revision.
// $since: that revision.
MATCH (entry:Entry) WHERE entry.revision > $since
RETURN collect(entry.key)
