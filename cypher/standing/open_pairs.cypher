// Each offer, settled or not, newest first: [newer entry's key, older entry's key].
MATCH (newer:Entry)-[:MAY_REPLACE]->(older:Entry)
WITH DISTINCT newer, older ORDER BY newer.instant DESC, newer.key, older.key
RETURN collect([newer.key, older.key])
