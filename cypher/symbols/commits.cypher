// Every commit, newest first: [hash, key, title, role, the digest of its diff].
MATCH (commit:Commit)
WITH commit ORDER BY commit.instant DESC
RETURN collect([commit.entry_id, commit.key, commit.title, commit.role, commit.diff])
