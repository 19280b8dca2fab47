// Aliases and retractions.
// $source: the marker that they share. $unmerged: whether to include those of other branches.
MATCH (note:Note {source: $source})
WITH note WHERE $unmerged OR note.unmerged IS NULL
RETURN collect(note.record)
