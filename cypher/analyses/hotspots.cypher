// Much-changed files, other than documents, that no decision cites.
// $limit = 20: how many.
// $days = null: only commits of the last so many days.
OPTIONAL MATCH (decision:Entry)-[:CITES]->(cited) WHERE decision.decides IS NOT NULL
  AND decision.unmerged IS NULL
WITH collect(DISTINCT '/' + cited.path) AS decided
CALL {
  MATCH (commit:Entry) WHERE commit.source_kind = 'commit' AND commit.role = 'author'
    AND ($days IS NULL OR commit.instant / 1000 >= timestamp() - toFloat($days) * 86400000)
  WITH commit MATCH (commit)-[:CITES]->(file) WHERE file.deleted IS NULL
  WITH file.path AS file, count(commit) AS commits, count(DISTINCT commit.agent) AS authors,
       left(max(commit.timestamp), 10) AS latest
  WHERE commits > 1 AND NOT (file ENDS WITH '.md' OR file ENDS WITH '.rst' OR file ENDS WITH '.adoc')
  RETURN file, commits, authors, latest ORDER BY commits DESC, file LIMIT 2000
}
WITH file, commits, authors, latest WHERE none(path IN decided WHERE ('/' + file) ENDS WITH path)
RETURN file, commits, authors, latest ORDER BY commits DESC, file LIMIT $limit
