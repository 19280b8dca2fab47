// Each stored offer, settled or not: [newer entry's key, older entry's key].
MATCH (newer:Entry)-[:MAY_REPLACE]->(older:Entry)
RETURN collect([newer.key, older.key])
