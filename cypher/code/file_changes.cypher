// For each file, the commits that the analyses count: [path, commits, explained, latest instant].
// $days: only commits of the last so many days, or null.
MATCH (commit:Commit)
/*include graph/counted_commits*/
WITH commit, commit.instant AS instant, CASE WHEN commit.reason_words >= 8 THEN 1 ELSE 0 END AS explains
MATCH (commit)-[:CITES]->(file)
WITH file, count(instant) AS commits, sum(explains) AS explained, max(instant) AS latest
WHERE file.deleted IS NULL
RETURN collect([file.path, commits, toInteger(explained), latest])
