// When each superseded entry was first replaced. One scan is quicker than thousands of look-ups.
MATCH (newer:Entry)-[:SUPERSEDES]->(older)
WITH older.id AS id, min(newer.instant) AS instant
RETURN collect([id, instant])
