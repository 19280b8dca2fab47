// The commits of some pull requests: [number, the hash and title of each].
// $numbers: the pull requests.
MATCH (commit:Commit) WHERE commit.pull IN $numbers
WITH commit ORDER BY commit.key
WITH commit.pull AS number, collect([commit.entry_id, commit.title]) AS commits
RETURN collect([number, commits])
