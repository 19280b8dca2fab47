// Give the commits of a renamed file to its new name. Other entries cite what they wrote.
// Their counts of lines are lost, so their diffs are marked as unread.
// $old, $new: paths.
MATCH (old:File {path: $old})
WITH old MATCH (old)<-[cite:CITES]-(entry:Entry) WHERE entry.source_kind = 'commit'
SET entry.diff = null
DELETE cite
WITH collect(entry) AS entries WHERE size(entries) > 0
MERGE (new:File {path: $new}) ON CREATE SET new.id = 'file:' + $new, new.only_committed = true
WITH entries, new UNWIND entries AS entry
MERGE (entry)-[:CITES]->(new)
