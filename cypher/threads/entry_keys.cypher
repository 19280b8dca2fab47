// The keys of a thread's entries, in order.
// $key: the thread's key. $branch: only entries of this code branch or of none, or null for all.
// $offset, $most: how many to skip, and how many to give.
MATCH (:Thread {key: $key})-[:CONTAINS]->(entry:Entry)
WHERE $branch IS NULL OR coalesce(entry.code_branch, '*') IN [$branch, '*', '']
WITH entry ORDER BY entry.index SKIP $offset LIMIT $most
RETURN collect(entry.key)
