// Files that change together, by the commits that they share.
// $file = null: only the partners of this path.
// $limit = 20: how many pairs.
// Commits of over ten files say little about any two of them.
MATCH (commit:Entry)
WHERE commit.source_kind = 'commit' AND commit.role = 'author' AND commit.file_count > 1
  AND commit.file_count <= 10
WITH commit MATCH (commit)-[:CITES]->(file) WHERE file.deleted IS NULL
WITH commit, collect(file.path) AS paths WHERE $file IS NULL OR $file IN paths
UNWIND paths AS file UNWIND paths AS partner
WITH file, partner WHERE CASE WHEN $file IS NULL THEN file < partner ELSE file = $file AND partner <> file END
WITH file, partner, count(*) AS together WHERE together > 1
WITH file, partner, together ORDER BY together DESC, file, partner LIMIT $limit
MATCH (node:File {path: file})
WITH file, partner, together, node MATCH (node)<-[:CITES]-(commit) WHERE commit.source_kind = 'commit'
WITH file, partner, together, count(commit) AS commits
RETURN file, partner, together, round(100.0 * together / commits) / 100 AS share_of_file
ORDER BY together DESC, file, partner
