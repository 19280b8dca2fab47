// The reverts and relands: [newer hash, type, older hash, whether it follows from the diffs].
MATCH (newer:Commit)-[link:REVERTS|RELANDS]->(older:Commit)
RETURN collect([newer.entry_id, type(link), older.entry_id, link.derived IS NOT NULL])
