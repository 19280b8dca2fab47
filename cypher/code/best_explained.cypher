// The file with most commits that give a reason, among those that are still there.
// Changelogs, documents and lock files come last, as no one asks why they are as they are.
MATCH (entry:Entry) WHERE entry.role = 'author' AND entry.file_count <= 5
WITH entry ORDER BY entry.instant DESC LIMIT 2000
MATCH (entry)-[:CITES]->(file) WHERE file.deleted IS NULL
WITH file.path AS path, sum(CASE WHEN entry.reason_words > 10 THEN 10 ELSE 1 END) AS weight
ORDER BY toLower(path) CONTAINS 'change' OR path CONTAINS '-lock.'
    OR any(ending IN ['.md', '.lock', '.sum'] WHERE path ENDS WITH ending),
  weight DESC, path LIMIT 1
RETURN collect(path)
