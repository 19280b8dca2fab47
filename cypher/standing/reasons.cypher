// The title and the opening of some entries: [entry id, title, opening].
// $ids: entry ids.
UNWIND $ids AS id
MATCH (entry:Entry {entry_id: id})
RETURN collect([id, entry.title, left(entry.body, 400)])
