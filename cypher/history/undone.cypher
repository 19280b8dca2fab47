// What some commits revert: [hash, the reverted commit's hash, whether that was relanded].
// $hashes: the commits.
UNWIND $hashes AS hash
MATCH (revert:Entry {entry_id: hash})
WITH revert MATCH (revert)-[:REVERTS]->(tried)
OPTIONAL MATCH (tried)<-[again:RELANDS]-(later) WHERE later.instant >= revert.instant
WITH revert, tried, count(again) AS relands ORDER BY tried.instant
RETURN collect([revert.entry_id, tried.entry_id, relands > 0])
