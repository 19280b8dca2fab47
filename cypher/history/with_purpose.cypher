// The hashes of all fixes and reverts.
MATCH (commit:Commit) WHERE commit.purpose IS NOT NULL
RETURN collect(commit.entry_id)
