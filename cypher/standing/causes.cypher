// What the standing of some entries follows from: [entry id, its thread's status and kind, the entry
// that came with that status, whether it is unmerged, its edges].
// An edge is [type, whether it points here, the other entry's id, instant and title].
// $ids: entry ids.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id})
OPTIONAL MATCH (entry)-[link:SUPERSEDES|AMENDS|REVERTS|MAY_REPLACE|DISMISSES]-(other:Entry)
WITH entry, collect(CASE WHEN other IS NOT NULL THEN
  [type(link), id(endNode(link)) = id(entry), other.entry_id, other.instant, other.title] END) AS links
OPTIONAL MATCH (thread:Thread {key: entry.thread_key})
RETURN collect([
  entry.key, entry.entry_id, coalesce(thread.status, ''), entry.source_kind, thread.status_by,
  entry.unmerged IS NOT NULL, links
])
