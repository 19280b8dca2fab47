// Aliases and retractions.
// $source: the marker that they share.
MATCH (note:Note {source: $source})
RETURN collect(note.record)
