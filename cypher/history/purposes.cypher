// The fixes and reverts of some files, and of what those define, newest first: [hash, purpose].
// $paths: the files.
CALL {
  UNWIND $paths AS path MATCH (file:File {path: path})
  WITH file MATCH (file)<-[:CITES]-(commit) RETURN commit
  UNION
  UNWIND $paths AS path MATCH (file:File {path: path})
  WITH file MATCH (file)-[:DEFINES]->(symbol)<-[moving:CHANGED]-() WHERE moving.kind = 'moved'
  WITH DISTINCT symbol MATCH (symbol)<-[:CHANGED]-(commit) RETURN commit
}
WITH commit OPTIONAL MATCH (commit)-[link:REVERTS]->() WHERE link.derived
WITH commit, CASE WHEN link IS NULL THEN commit.purpose ELSE 'revert' END AS purpose
WHERE purpose IS NOT NULL
WITH commit, purpose ORDER BY commit.instant DESC
RETURN collect([commit.entry_id, purpose])
