// What was tried and undone, why, and whether it came back, newest first.
// $target = null: a file, a folder or a symbol.
// $days = null: only reverts of the last so many days.
// $limit = 20: how many.
// then: quote the reason in why
CALL {
  MATCH (revert:Commit)-[:REVERTS]->() RETURN revert
  UNION MATCH (revert:Commit) WHERE revert.purpose = 'revert'
    AND (toLower(revert.title) CONTAINS 'revert' OR toLower(revert.title) CONTAINS 'back')
  RETURN revert
}
// The revert of a revert is how a change came back.
WITH revert WHERE outdegree(revert, 'RELANDS') = 0
  AND ($days IS NULL OR revert.instant / 1000 >= timestamp() - $days * 86400000)
OPTIONAL MATCH (revert)-[:CITES|CHANGED]->(code)
WITH revert, code
WHERE $target IS NULL OR (code.path + '/') STARTS WITH ($target + '/')
  OR code.path + '::' + code.full_name = $target
WITH revert, code.path AS path ORDER BY path
WITH revert, collect(DISTINCT path) AS files
// A revert of a part only amends, and some do not say which commit they undo.
OPTIONAL MATCH (revert)-[link:REVERTS|AMENDS]->(tried)
OPTIONAL MATCH (tried)<-[:RELANDS]-(again) WHERE again.instant >= revert.instant
WITH revert, files, link, tried, again ORDER BY again.instant
WITH revert, files, link, tried, collect(again)[0] AS again
ORDER BY revert.instant DESC, tried.instant DESC LIMIT $limit
RETURN left(revert.timestamp, 10) AS date, coalesce(tried.title, revert.title) AS tried,
       revert.body AS why, left(again.timestamp, 10) AS came_back,
       type(link) = 'AMENDS' AS in_part, files[..3] AS files,
       tried.entry_id AS commit, revert.entry_id AS revert, again.entry_id AS reland
