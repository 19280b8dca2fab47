// When each of some entries was first replaced, if it was.
// $ids: entry ids.
UNWIND $ids AS id
MATCH (older:Entry {entry_id: id})
WITH older MATCH (older)<-[:SUPERSEDES]-(newer)
WITH older.id AS id, min(newer.instant) AS instant
RETURN collect([id, instant])
