// The recent commits of some files, with all their files: [path, [hash, paths] of each].
// $paths: the files. $count: how many commits of each. $most_files: a larger commit is passed over.
UNWIND $paths AS path
MATCH (file:File {path: path})
WITH file MATCH (file)<-[:CITES]-(commit) WHERE commit.file_count <= $most_files
WITH file, commit ORDER BY commit.instant DESC
WITH file, collect(commit)[..$count] AS commits UNWIND commits AS commit
MATCH (commit)-[:CITES]->(other)
WITH file, commit, collect(other.path) AS paths ORDER BY commit.instant DESC
WITH file.path AS path, collect([commit.entry_id, paths]) AS commits
RETURN collect([path, commits])
