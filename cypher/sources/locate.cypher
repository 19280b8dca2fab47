// Which of some entries are local: [entry id, key, source kind, source ref].
// $ids: entry ids.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id}) WHERE entry.local
RETURN collect([id, entry.key, entry.source_kind, entry.source_ref])
