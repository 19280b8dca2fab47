// The commits in which a file grew and another shrank, each with that other's path.
// $path: the file. $others: the paths to look at. $lines: by how many lines at least.
// A commit whose diff is not read yet has no counts, and may be one.
MATCH (file:File {path: $path})
WITH file MATCH (file)<-[grown:CITES]-(commit:Commit)
WHERE coalesce(grown.added - grown.removed, $lines) >= $lines
WITH commit MATCH (commit)-[shrunk:CITES]->(other)
WHERE coalesce(shrunk.removed - shrunk.added, $lines) >= $lines AND other.path IN $others
RETURN collect([commit.entry_id, other.path])
