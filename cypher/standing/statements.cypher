// The entries that say in words that they replace something or are replaced, as in `known`, each
// with those statements. Then the edges that were derived from them: [newer, type, older, mention].
CALL {
  MATCH (entry:Entry {states: true})
  RETURN collect([[entry.entry_id, entry.thread_key, entry.instant,
  CASE entry.source_kind WHEN 'document' THEN entry.source_ref END, entry.decides IS NOT NULL, false], entry.statements]) AS said
}
CALL {
  MATCH (newer:Entry)-[link:SUPERSEDES|AMENDS|DISMISSES]->(older:Entry) WHERE link.derived
  RETURN collect([newer.entry_id, toLower(type(link)), older.entry_id, link.mention]) AS derived
}
RETURN said, derived
