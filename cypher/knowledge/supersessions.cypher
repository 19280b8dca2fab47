// When each superseded entry was first replaced.
MATCH (newer:Entry)-[:SUPERSEDES]->(older)
WITH older.id AS id, min(newer.instant) AS instant
RETURN collect([id, instant])
