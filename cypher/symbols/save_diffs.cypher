// Give some commits what their diffs show. The search index reads those whose names change.
// $commits: [key, digest, names, [path, added, removed] of each file, [key, kind, was] of each symbol].
MATCH (store:Store)
SET store.revision = store.revision + 1
WITH store.revision AS revision
CALL { UNWIND $commits AS row MATCH (:Entry {key: row[0]})-[old:CHANGED]->() DELETE old }
CALL {
  WITH revision UNWIND $commits AS row
  MATCH (commit:Entry {key: row[0]})
  SET commit.revision = CASE coalesce(commit.names, '') WHEN row[2] THEN commit.revision ELSE revision END,
    commit.names = row[2], commit.diff = row[1]
}
CALL {
  UNWIND $commits AS row
  MATCH (:Entry {key: row[0]})-[cite:CITES]->(file)
  WITH cite, [each IN row[3] WHERE each[0] = file.path][0] AS counts
  SET cite.added = counts[1]
  WITH cite, counts SET cite.removed = counts[2]
}
CALL {
  UNWIND $commits AS row
  MATCH (commit:Entry {key: row[0]})
  WITH commit, row[4] AS changes UNWIND changes AS change
  MATCH (symbol:Symbol {key: change[0]})
  CREATE (commit)-[:CHANGED {kind: change[1], was: change[2]}]->(symbol)
}
