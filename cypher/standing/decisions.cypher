// How many decisions there are, and those that changed after a revision: [key, entry id, instant,
// type, title, opening, source kind, content hash, vector model, vectors].
// Private ones are left out, because an offer is written to the mirror.
// $since: that revision. $most: how many characters of the body to give.
CALL {
  MATCH (entry:Entry {decides: true})
  WITH entry WHERE entry.local IS NULL OR entry.source_kind IN ['document', 'commit']
  RETURN count(entry) AS total
}
CALL {
  MATCH (entry:Entry) WHERE entry.revision > $since
  WITH entry WHERE entry.decides IS NOT NULL
    AND (entry.local IS NULL OR entry.source_kind IN ['document', 'commit'])
  RETURN collect([
    entry.key, entry.entry_id, entry.instant, entry.entry_type, entry.title, left(entry.body, $most),
    entry.source_kind, entry.digest, entry.vector_model, entry.vectors
  ]) AS changed
}
MATCH (store:Store)
RETURN store.revision, total, changed
