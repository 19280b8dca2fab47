// Whether a record has a tombstone, which rules its id out for good.
// $id: its node id.
OPTIONAL MATCH (note:Note {source: $id}) WHERE note.kind = 'forget'
RETURN count(note) > 0
